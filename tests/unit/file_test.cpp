#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "core/error.hpp"
#include "core/generator.hpp"
#include "io/formats.hpp"
#include "io/sparse_file.hpp"
#include "support/random_sparse.hpp"

namespace kplab::io {
namespace {

using Numbers = std::vector<double>;
using namespace std::string_literals;

struct Notes final : Sink {
  void print(std::string_view /*line*/) override {}
  void note(std::string_view line) override { text += line; }
  std::string text;
};

template <class T>
Matrix<T> read_all(const InputFile& file, Sink& sink, const TableOptions& table = {}) {
  const auto array = open_array(file, sink, table);
  Matrix<T> values(array->shape().stacked());
  array->read(values.view());
  return values;
}

void expect_reads(const std::string& bytes, Shape shape, const Numbers& expected,
                  const std::string& note = "", const TableOptions& table = {}) {
  SCOPED_TRACE(bytes);
  Notes notes;
  const Matrix<double> values = read_all<double>(InputFile::from_bytes("f", bytes), notes, table);
  EXPECT_EQ(values.shape(), shape);
  EXPECT_EQ(Numbers(values.data(), values.data() + values.size()), expected);
  EXPECT_EQ(notes.text.empty(), note.empty()) << notes.text;
  EXPECT_NE(notes.text.find(note), std::string::npos) << notes.text;
}

/// With `at_open`, the refusal must come before the caller would allocate.
void expect_refused(const std::string& bytes, const std::string& message, bool at_open = false) {
  SilentSink sink;
  try {
    const InputFile file = InputFile::from_bytes("f", bytes);
    at_open ? void(open_array(file, sink)) : void(read_all<float>(file, sink));
    ADD_FAILURE() << "accepted: " << bytes;
  } catch (const InputError& error) {
    EXPECT_NE(std::string(error.what()).find(message), std::string::npos)
        << error.what() << "\nfor: " << bytes;
  }
}

struct Scratch {
  explicit Scratch(const std::string& extension)
      : path(std::filesystem::temp_directory_path() / fmt::format("kplab-test-{}{}", getpid(), extension)) {}
  ~Scratch() { std::remove(path.c_str()); }
  std::string path;
};

template <class T>
void expect_round_trip(const std::string& extension, const Matrix<T>& values, const ArrayShape& shape) {
  const Scratch file(extension);
  Notes notes;
  write_array(file.path, values.view(), shape, notes);
  const ArrayShape found = open_array(file.path, notes)->shape();
  EXPECT_EQ(found.channels, shape.channels);
  EXPECT_EQ(found.picture_bits, shape.picture_bits);
  const Matrix<T> back = read_all<T>(InputFile::open(file.path), notes);
  ASSERT_EQ(back.shape(), values.shape());
  for (Index k = 0; k < back.size(); ++k) {
    const T was = values.data()[k];
    const T is = back.data()[k];
    ASSERT_TRUE(std::isnan(was) ? std::isnan(is) : is == was && std::signbit(is) == std::signbit(was))
        << extension << ": " << was << " became " << is;
  }
  EXPECT_EQ(notes.text, "");
}

/// Random bits, which reach every exponent, among small integers and the special values.
template <class T>
void round_trip_any_values(const std::string& extension, unsigned seed) {
  test::Random random(seed);
  const ArrayShape shape{{random.between(1, 9), random.between(1, 5)},
                         extension == ".npy" ? random.between(1, 4) : 1};
  Matrix<T> values(shape.stacked());
  for (Index k = 0; k < values.size(); ++k) {
    const std::uint64_t bits = random_word(seed, k);
    std::memcpy(values.data() + k, &bits, sizeof(T));
    const std::array<T, 4> special{NAN, -INFINITY, -0.0, std::numeric_limits<T>::max()};
    if (k % 5 == 0) values.data()[k] = special[random.between(0, 3)];
    if (seed % 2 == 0) values.data()[k] = static_cast<T>(random.between(-3, 2000));
  }
  expect_round_trip(extension, values, shape);
}

TEST(Files, NumbersSurviveARoundTripBitForBit) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    for (const char* extension : {".npy", ".csv", ".mtx"}) {
      round_trip_any_values<float>(extension, seed);
      round_trip_any_values<double>(extension, seed);
    }
  }
}

TEST(Files, PicturesSurviveARoundTrip) {
  test::Random random(5);
  for (int trial = 0; trial < 36; ++trial) {
    const bool png = trial % 3 != 0;
    const ArrayShape shape{{random.between(1, 20), random.between(1, 20)},
                           trial % 3 == 2 ? 3 : 1,
                           false,
                           trial % 2 == 0 ? 8 : 16};
    Matrix<float> values(shape.stacked());
    for (Index k = 0; k < values.size(); ++k)
      values.data()[k] = random.between(0, (1 << shape.picture_bits) - 1);
    expect_round_trip(png ? ".png" : ".pgm", values, shape);
  }
}

TEST(Files, APictureIsRoundedAndClampedWithANote) {
  for (const char* extension : {".pgm", ".png"}) {
    const Scratch file(extension);
    const Numbers values{-3, 1.4, 1.6, 300, NAN, 7};
    Notes notes;
    write_array(file.path, as_row(values.data(), 6), {{1, 6}}, notes);
    EXPECT_NE(notes.text.find("2 values rounded, 3 clamped"), std::string::npos) << notes.text;
    expect_reads(std::string(InputFile::open(file.path).bytes()), {1, 6}, {0, 1, 2, 255, 0, 7});
  }
}

TEST(Files, AFormatRefusesAShapeThatItCannotHold) {
  EXPECT_THROW(require_format_holds("a.csv", {{2, 2}, 3}), InputError);
  EXPECT_THROW(require_format_holds("a.pgm", {{2, 2}, 3}), InputError);
  EXPECT_THROW(require_format_holds("a.png", {{2, 2}, 5}), InputError);
  EXPECT_THROW(require_format_holds("a.png", {{1, 1'000'001}}), InputError);
  EXPECT_NO_THROW(require_format_holds("a.PNG", {{2, 2}, 3}));
}

TEST(Files, ATruncatedBinaryFileIsRefusedAtEveryLength) {
  Matrix<float> values(5, 7);
  fill(values.view(), 9);
  SilentSink sink;
  for (const char* extension : {".npy", ".pgm", ".png"}) {
    const Scratch file(extension);
    write_array(file.path, std::as_const(values).view(), {values.shape()}, sink);
    const std::string bytes(InputFile::open(file.path).bytes());
    for (std::size_t length = 0; length < bytes.size(); ++length)
      expect_refused(bytes.substr(0, length), "f", true);
  }
}

TEST(Files, OtherFormatsAreRefusedByName) {
  expect_refused("\x1f\x8b\x08", "gzip");
  expect_refused("BZh91AY&SY", "bzip2");
  expect_refused("\xff\xd8\xff\xe0", "JPEG");
  expect_refused("1,2\n\0\0"s, "not in a format");
  expect_refused("title\n 5 1 1 3 0\nRUA   3 3 4 0\n(16I5) (16I5) (5E16.8)\n1 2 3 5\n",
                 "line 3: this is the Harwell-Boeing");
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}}}\n", type, shape);
  return "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST(Npy, ChecksItsHeader) {
  expect_reads(npy(">i2", "(2L,)", "\xff\xfe\x01\x00"s), {2, 1}, {-2, 256});
  expect_reads(npy("|u1", "(1,)", "a") + npy("|u1", "(1,)", "b"), {1, 1}, {'a'}, "left out");
  expect_reads(npy("|u1", "(1,)", "a\n"), {1, 1}, {'a'});
  expect_refused(npy("|u1", "(1,002)", "abcd"), "promises 2 values, but the file holds 4", true);
  expect_refused(npy("<f8", "(2000000000, 2000000000)", "12345678"), "truncated", true);
  expect_refused(npy("<f8", "(4294967296, 4294967296, 4)", ""), "too large", true);
  expect_refused(npy("<f8", "(-1,)", ""), "no size");
  expect_refused(npy("<f8", "(0, 3)", ""), "no elements");
  expect_refused(npy("<f8", "(1, 1, 1, 1)", "12345678"), "4 dimensions");
  expect_refused(npy("<c8", "()", "12345678"), "complex");
  expect_refused(npy("|O", "()", "12345678"), "'O'");
  expect_refused(npy("<f8", "()", "\0\0\0\0\0\0\0\x7f"s), "too large for float32");
}

TEST(Npy, NotesAnArrayThatLooksChannelsFirst) {
  for (const auto& [shape, values, noted] : {std::tuple{"(3, 6, 9)", 162, true},
                                             {"(1, 5, 5)", 25, true},
                                             {"(12, 5, 5)", 300, true},
                                             {"(6, 9, 3)", 162, false},
                                             {"(2, 2, 3)", 12, false},
                                             {"(7, 7, 8)", 392, false}}) {
    Notes notes;
    open_array(InputFile::from_bytes("f", npy("|u1", shape, std::string(values, 'a'))), notes);
    EXPECT_EQ(notes.text.find("channels-first") != std::string::npos, noted) << shape;
  }
}

TEST(Files, WhatFloat32LosesGetsANote) {
  const auto notes_on = [](const std::string& bytes) {
    Notes notes;
    read_all<float>(InputFile::from_bytes("f", bytes), notes);
    return notes.text;
  };
  EXPECT_TRUE(notes_on("5 -3e-46 1e-300\n").starts_with("f: float32 turns 2 values to 0, such as -3e-46;"));
  EXPECT_TRUE(notes_on("5 -16777219\n").starts_with("f: float32 changes 1 integer, such as -16777219;"));
  EXPECT_TRUE(
      notes_on(npy(">i8", "()", "\x10\0\0\0\0\0\0\x01"s)).starts_with("f: float32 changes 1 integer"));
  EXPECT_EQ(notes_on(npy(">i8", "()", "\x10\0\0\0\0\0\0\0"s)), "");
  EXPECT_EQ(notes_on("0.1 0 -0 2e-45 16777216 16777218 20000000.5 1e30 nan -inf\n"), "");
  expect_reads("1e-300 16777219\n", {1, 2}, {1e-300, 16777219});
}

TEST(Pgm, ReadsValuesAsStored) {
  expect_reads("P2 # plain\r\n3 1\r\n# depth\r\n15\r\n0 7\r\n15", {1, 3}, {0, 7, 15});
  expect_reads("P5 2 1 1000\n\x03\xe8\x00\x0a"s, {1, 2}, {1000, 10});
  expect_reads("P5\r\n2 1\r\n255\r\nab", {1, 2}, {'a', 'b'});
  expect_reads("P5 2 1 255\n\n#", {1, 2}, {'\n', '#'});
  expect_reads("P3 2 1 9 1 2 3 4 5 6", {3, 2}, {1, 4, 2, 5, 3, 6});
  expect_refused("P5 2000000000 2000000000 65535\nab", "truncated", true);
  expect_refused("P2\n90000 90000\n255\n1 2\n", "line 4: the header promises", true);
  expect_refused("P2\n2 1\n9\n1\n10\n", "line 5: a pixel");
  expect_reads("P5 1 1 255\naP5 1 1 255\nb", {1, 1}, {'a'}, "left out");
  expect_refused("P5 1 2 255\nabcd", "promises 2 bytes of pixels, but the file holds 4", true);
  expect_refused("P5 1 1 9\na", "none is over 9");
}

TEST(Text, ReadsAsPeopleSaveIt) {
  const Numbers expected{1.5, -2, 3, 4, 0.25, 600};
  for (const char* text :
       {"1.5,-2,3\n4,0.25,600", "1,5;-2;3\r\n4;0,25;600\r\n", "1.5\t-2\t3\r4\t.25\t6e2\r",
        "1,5\t-2\t3\n4\t0,25\t600\n", "  1.5   -2 +3\n\n 4\t0.25  6D+02 \n\n", "1,5 -2 3\n4 0,25 600\n",
        "\ufeff1.5, -2, 3,\n4, 0.25, 600,\n", "\"1,5\",\"-2\",\"3\"\n\"4\",\"0,25\",\"600\"\n",
        "[1.5, -2, 3]\n[4, 0.25, 600]\n", "[\n [1.5, -2, 3],\n [4, 0.25, 600]\n]",
        "[1.5] [-2] [3]\n[4] [0.25] [600]", "1.5,-2,3 # 1st row\n4,0.25,600\t// 2nd\n",
        "1.5 -2 3 % first\n4 0.25 600\n",
        "########\n### Run 1 ###\n# A = [1 2; 3 4]\n########\n1.5 -2 3\n#7 8 9\n4 0.25 600\n",
        "# name: A\n# type: matrix\n# rows: 2\n# columns: 3\n 1.5 -2 3\n 4 0.25 600\n",
        "[[1.5 -2. 3.]\n [4. 0.25 600.]]", "# a, b, c\n1.5,\u22122,3\n% remark\n4,0.25,\u00a0600\n\x1a",
        "```\n|1.5|-2|3|\n|4|0.25|600|\n```\n",
        "\uff11\uff0e\uff15\uff0c-2\uff0c\u30003\n4,0.25,6\uff452\n"}) {
    expect_reads(text, {2, 3}, expected);
  }
  expect_reads("Results of run 7\n\nx,\"y, in m\",z1\n1.5,-2,3\n4,0.25,600\n", {2, 3}, expected, "on line 3");
  expect_reads("sep=;\n1,5;-2;3\n4;0,25;600\n", {2, 3}, expected, "on line 1");
  expect_reads(
      "\xFF\xFE"
      "1\0\t\0"
      "2\0\r\0\n\0"s,
      {1, 2}, {1, 2});
  expect_reads("1,5;\n2\n3,05\n", {3, 1}, {1.5, 2, 3.05});
}

TEST(Text, SaysWhatItAssumed) {
  expect_reads("1,5\n2,25\n", {2, 2}, {1, 5, 2, 25}, "two columns");
  expect_reads("1.250;2\n", {1, 2}, {1.25, 2}, "decimal mark");
  expect_reads("1\n\n3\n", {2, 1}, {1, 3}, "such as line 2");
  expect_reads("# x\n1\n3\n#####\n", {2, 1}, {1, 3}, "such as line 4");
  expect_reads("[5;6]\n[7;8]\n", {2, 2}, {5, 6, 7, 8});
  expect_reads("1\n3\n\"\"\n", {2, 1}, {1, 3}, "such as line 3");
  expect_reads("5,6\n,\n7,8\n", {2, 2}, {5, 6, 7, 8}, "without empty rows, such as line 2");
  expect_reads("\t\n5\t6\n", {1, 2}, {5, 6}, "without empty rows, such as line 1");
  expect_reads(",5,,6\n,7,,8\n", {2, 2}, {5, 6, 7, 8}, "without empty columns");
  expect_reads(",0,1,2\n0,5,6,\n1,7,8,\n", {2, 2}, {5, 6, 7, 8}, "without empty columns");
  expect_reads("[5 6\n 7 8]", {2, 2}, {5, 6, 7, 8}, "if it is one list");
  expect_reads("1,2\n3,4\n", {2, 2}, {1, 2, 3, 4});
  expect_reads("1,2,3\n4,5,6\n", {2, 3}, {1, 2, 3, 4, 5, 6});
}

TEST(Text, LeavesOutTheHeadingAndLabelsThatTheFileShows) {
  for (const char* top :
       {"2021\u5e74,2022\u5e74\n", "2021Q1,2021Q2\n", "[m],[s]\n", "x in [0 to 1]\n", "A = [\n"})
    expect_reads(top + "1.5,-2\n3,4\n"s, {2, 2}, {1.5, -2, 3, 4}, "below the heading");
  for (const char* text :
       {",0,1\n0,1.5,-2\n1,3,4\n", ",a,b\n7,1.5,-2\n2,3,4\n", "\t0\t1\nx\t1.5\t-2\ny z\t3\t4\n",
        ",,a,b\n0,0,1.5,-2\n0,1,3,4\n", "city,a,b\nWuhan,1.5,-2\nXi'an,3,4\n", ";10;20\nx;1,5;-2\ny;3;4\n",
        ",a,b\n2024-01-01,1.5,-2\n2024-01-02,3,4\n", "\"\",\"5\",\"7\"\n\"1\",1.5,-2\n\"2\",3,4\n",
        "\"V1\" \"V2\"\n\"1\" 1.5 -2\n\"2\" 3 4\n"}) {
    expect_reads(text, {2, 2}, {1.5, -2, 3, 4}, "without the label");
  }
  expect_reads(",0\n0,1.5\n1,3\n", {2, 1}, {1.5, 3}, "without the label");
  expect_reads("My matrix\n1 4 7\n2 5 8\n", {2, 3}, {1, 4, 7, 2, 5, 8}, "below the heading");
}

TEST(Text, TheAdviceOnAHeadingOrLabelsLeadsToTheMatrix) {
  const TableOptions heading{"a", true, false};
  const TableOptions labels{"a", false, true};
  const TableOptions both{"a", true, true};
  for (const auto& [text, table] : {std::pair{"0,1\n1.5,-2\n3,4\n", heading},
                                    {"Sales\n2021,2022\n1.5,-2\n3,4\n", heading},
                                    {"x,5\n1.5,-2\n3,4\n", heading},
                                    {"2021-01,2021-02\n1.5,-2\n3,4\n", heading},
                                    {"0,1.5,-2\n1,3,4\n", labels},
                                    {"id,a,b\n0,1.5,-2\n1,3,4\n", labels},
                                    {"   a  b\n0  1.5 -2\n1  3  4\n", labels},
                                    {"x,1.5,-2\n5,3,4\n", labels},
                                    {"day,a,b\n2024-01-01,1.5,-2\n2024-01-02,3,4\n", labels},
                                    {",5,7\n8,1.5,-2\n9,3,4\n", both},
                                    {"   0  1\n0  1.5 -2\n1  3  4\n", both},
                                    {"city,10,20\nWuhan,1.5,-2\nJinan,3,4\n", both}}) {
    Notes said;
    try {
      read_all<double>(InputFile::from_bytes("f", text), said, {"a"});
    } catch (const InputError& error) {
      said.text = error.what();
    }
    EXPECT_TRUE(!table.has_heading || said.text.find("--heading a") != std::string::npos)
        << text << said.text;
    EXPECT_TRUE(!table.has_labels || said.text.find("--labels a") != std::string::npos) << text << said.text;
    expect_reads(text, {2, 2}, {1.5, -2, 3, 4}, "read as 2 x 2", table);
  }
  // What the file has already shown is not left out twice.
  expect_reads(",a,b\n0,1.5,-2\n1,3,4\n", {2, 2}, {1.5, -2, 3, 4}, "read as 2 x 2", both);
  expect_reads("a,b\n1.5,-2\n3,4\n", {2, 2}, {1.5, -2, 3, 4}, "read as 2 x 2", heading);
}

TEST(Text, RefusesAPrintoutByName) {
  for (const char* text : {"B =\r\n\r\n   1.0e-04 *\r\n\r\n 1 2 3\r\n", " Common scale factor is 100\n 1 2\n",
                           "  Columns 1 through 2\n 1 2\n  Column 3\n 3\n", "[7,8;9,1]", "[7,8;\n9,1;\n]",
                           "M = [\n7,8;\n9,1]", "[1;2;3]", "M = [1 2; 3 4];"})
    expect_refused(text, "MATLAB", true);
  for (const char* type : {"sparse matrix", "diagonal matrix", "double_range", "int8 matrix\n# ndims: 2"})
    expect_refused("# name: S\n# type: "s + type + "\n1 1 5\n", "this is Octave's", true);
  expect_refused("# name: a\n# type: scalar\n1\n\n# name: b\n# type: scalar\n2\n", "several of Octave's");
  for (const char* text :
       {"[[1, 2], [3, 4]]", "[[1],[2]]", "[[1 2\n  3 4]\n [5 6\n  7 8]]",
        "[[[1 2]\n  [3 4]]\n\n [[5 6]\n  [7 8]]]", "[\n [\n  1,\n  2\n ],\n [\n  3,\n  4\n ]\n]"})
    expect_refused(text, "a nested list", true);
  for (const char* text : {"M = [1 2\n3 4]", "got [[1 2]\n [3 4]]", "v = [1\n2\n3]", "v=[1 2 3]"})
    expect_refused(text, "line 1: this is a program's text", true);
  expect_refused("[1] 4 5 6\n", "R's printout");
  expect_refused("     [,1] [,2]\n[1,]    1    3\n", "R's printout");
  expect_refused("array([[1, 2],\n       [3, 4]])", "Python's printout");
  expect_refused("[1 2 3 ... 7 8 9]", "Python's printout");
  expect_refused("S =\n   (1,1)   5\n   (2,2)   7\n", "line 2: this is the printout of a sparse matrix");
}

TEST(Text, RefusesWhatIsRaggedOrAmbiguousWithItsLine) {
  expect_refused("1,2,3\n\n4,5\n", "f, line 3: it has 2 values, but line 1 has 3", true);
  expect_refused("1,2,3\n4,,6\n", "line 2: column 2 is empty");
  expect_refused("1\t\t3\n4\t5\t\n", "line 1: column 2 is empty");
  expect_refused("1,2,x\n4,5,6\n", "line 1: in column 3, 'x' is not a number");
  expect_refused("1.2.3\n4\n", "line 1");
  expect_refused("1\n#N/A\n3\n", "line 2");
  expect_refused("1 2\n3 0x10\n", "line 2");
  expect_refused("1,5\n2,05\n", "line 2: '2,05' may be one number or two");
  expect_refused("1\t2\n1,234\t5\n", "line 2: the comma in '1,234'");
  expect_refused("1,5;2\n1.234;5\n", "line 2: '1.234'");
  expect_refused("1;2\n1.234,5;5\n", "thousands");
  expect_refused(",0,1,2\n0,1.5,,2\n1,3,4,5\n", "line 2: column 3 is empty");
  expect_refused(",2,3\n4,5,6\n", "line 1: column 1 is empty");
  expect_refused("a,b,c\n,0,1\n4,5,6\n", "line 2: column 1 is empty");
  expect_refused("a,b,c\nx,2,3\n4,5,6\n", "line 2: in column 1, 'x'");
  expect_refused("a,b,c\n1,n/a,3\n4,5,6\n", "'n/a' is not a number; add --labels");
  expect_refused("The matrix is 1 2\n3 4\n", "line 1");
  expect_refused("NA,NA\n3,4\n", "line 1");
  expect_refused("12o\n3\n", "line 1");
  expect_refused("1,2 %\n3,4 %\n", "line 1");
  for (const char* text : {"1,2\n###,4\n", "1\t2\n#####\t#####\n", "1 2\n##### 4\n", "1\n#####\n3\n",
                           "x\n#####\n3\n", "1;2\n#CALC!;4\n", "1 2\n3 ####\n", "1 2\n3 #N/A\n"})
    expect_refused(text, "line 2");
  expect_refused("a,b\n", "no numbers");
  expect_refused("1\n\u4e09\u00e9\xff\x1b\xc2\x9b\n", "'\u4e09\u00e9\?\?\?\?' is not a number");
  expect_refused("1\n1e39\n", "line 2: 1e+39 is too large for float32");
  expect_refused("1\n1e999\n", "line 2: in column 1, '1e999' is too large");
}

std::string mtx(const std::string& rest) {
  return "%%MatrixMarket matrix " + rest;
}

TEST(MatrixMarket, ReadsEveryKind) {
  expect_reads(mtx("coordinate real general\n2 3 4\n2 3 1D1\n1 1 .5\n2 3 -3\n1 2 0\n"), {2, 3},
               {.5, 0, 0, 0, 0, 7});
  expect_reads(mtx("coordinate pattern symmetric\n2 2 2\n2 1\n2 2"), {2, 2}, {0, 1, 1, 1});
  expect_reads(mtx("coordinate integer skew-symmetric\n2 2 1\n2 1 3\n"), {2, 2}, {0, -3, 3, 0});
  expect_reads(mtx("coordinate real symmetric\n3 3 2\n2 1 4\n1 3 5\n"), {3, 3}, {0, 4, 5, 4, 0, 0, 5, 0, 0});
  expect_reads(mtx("coordinate real general\n1 2 0\n"), {1, 2}, {0, 0});
  expect_reads(mtx("array integer general\n2 2\n1\n2\n3\n4\n"), {2, 2}, {1, 3, 2, 4});
  expect_reads(mtx("array real symmetric\n2 2\n1\n2\n3\n"), {2, 2}, {1, 2, 2, 3});
  expect_reads(mtx("array real skew-symmetric\n3 3\n1\n2\n3\n"), {3, 3}, {0, -1, -2, 1, 0, -3, 2, 3, 0});
  expect_reads(
      "\r\n %% matrixMARKET\tMatrix  COORDINATE Real General\r\n\r\n%\r\n 1 1 1\r\n\r\n1.0e0\t1 2\r\n",
      {1, 1}, {2});
}

TEST(MatrixMarket, RefusesByNameWithTheLine) {
  const std::string real = mtx("coordinate real general\n");
  expect_refused(mtx("coordinate complex hermitian\n1 1 0\n"), "line 1: the matrix is complex");
  expect_refused(mtx("coordinate real\n1 1 0\n"), "line 1: the banner has nothing");
  expect_refused(real + "2 2 1\n3 1 1\n", "line 3: row index '3' is out of range");
  expect_refused(real + "2 2 1\n%\n1 0 1\n", "line 4: column index '0' is out of range");
  expect_refused(real + "2 2 1\n1 1\n", "line 3: the value is missing");
  expect_refused(real + "2 2 1\n1 1 1 2\n", "line 3: '2' is one word too many");
  expect_refused(real + "2 2 1\n1 1 1\n2 2 2\n", "line 2: wrong entry count");
  expect_refused(real + "2 2 9000000000000000000\n1 1 1\n", "line 2: wrong entry count", true);
  expect_refused(mtx("array real general\n2000000000 2000000000\n1\n"), "line 2: wrong entry count", true);
  expect_refused(real + "3000000000 1 0\n", "line 2: the matrix is 3000000000 x 1");
  expect_refused(real + "1 1 2\n1 1 3e38\n1 1 3e38\n", "line 4: 6e+38 is too large for float32");
  expect_refused(mtx("coordinate real symmetric\n2 3 0\n"), "line 2: a symmetric matrix is square");
  expect_refused(mtx("coordinate real skew-symmetric\n2 2 1\n1 1 5\n"), "line 3: a skew-symmetric");
  expect_refused(mtx("coordinate pattern symmetric\n3 3 3\n3 1\n2 2\n1 3\n"),
                 "line 5: it stores both (1, 3) and (3, 1)");
  expect_refused(mtx("coordinate real skew-symmetric\n2 2 2\n1 2 -4\n2 1 4\n"), "line 3: it stores both");
  expect_refused(mtx("array real symmetric\n2 2\n1\n2\n2\n3\n"), "line 2: it stores the whole matrix");
  expect_refused(mtx("array real skew-symmetric\n2 2\n0\n2\n0\n"), "line 2: it stores the diagonal");
  expect_refused(mtx("coordinate integer general\n2 2 1\n1 1 1.5\n"), "line 3: '1.5' is not an integer");
}

TEST(MatrixMarket, SparseMatricesSurviveARoundTripInEachFieldAndSymmetry) {
  const std::array<std::string, 3> fields{"real", "integer", "pattern"};
  const std::array<std::string, 3> symmetries{"general", "symmetric", "skew-symmetric"};
  for (unsigned seed = 0; seed < 48; ++seed) {
    const unsigned field = seed % 8 % 3;
    const unsigned symmetry = seed % 8 / 3;  // A pattern cannot be skew-symmetric.
    test::Random random(seed);
    const Index side = random.between(8, 30);
    std::vector<SparseEntry> entries;
    for (SparseEntry entry : test::random_entries(random, {side, side}, 5 * side)) {
      if (symmetry != 0 && entry.row == entry.col) continue;
      if (field == 1) entry.value = std::round(100 * entry.value);
      entries.push_back(entry);
      if (symmetry != 0)
        entries.push_back({entry.col, entry.row, symmetry == 1 ? entry.value : -entry.value});
    }
    CsrMatrix a = to_csr({side, side}, entries);
    if (field == 2) fill(a.values.view(), 1);

    const Scratch file(".mtx");
    write_sparse(file.path, a.view());
    const InputFile input = InputFile::open(file.path);
    EXPECT_TRUE(input.bytes().starts_with(mtx("coordinate " + fields[field] + " " + symmetries[symmetry])));
    SilentSink sink;
    EXPECT_EQ(test::listed(open_sparse(input, sink).read().view()), test::listed(a.view()));
  }
}

}  // namespace
}  // namespace kplab::io
