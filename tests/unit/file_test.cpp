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
Matrix<T> read_all(const InputFile& file, Sink& sink) {
  const auto array = open_array(file, sink);
  Matrix<T> values(array->shape().stacked());
  array->read(values.view());
  return values;
}

void expect_reads(const std::string& bytes, Shape shape, const Numbers& expected,
                  const std::string& note = "") {
  SCOPED_TRACE(bytes);
  Notes notes;
  const Matrix<double> values = read_all<double>(InputFile::from_bytes("f", bytes), notes);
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
  expect_refused("PK\x03\x04", ".xlsx");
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
  expect_reads(npy("|u1", "(1,)", "ab"), {1, 1}, {'a'}, "left out");
  expect_refused(npy("<f8", "(2000000000, 2000000000)", "12345678"), "truncated", true);
  expect_refused(npy("<f8", "(4294967296, 4294967296, 4)", ""), "too large", true);
  expect_refused(npy("<f8", "(-1,)", ""), "no size");
  expect_refused(npy("<f8", "(0, 3)", ""), "no elements");
  expect_refused(npy("<f8", "(1, 1, 1, 1)", "12345678"), "4 dimensions");
  expect_refused(npy("<c8", "()", "12345678"), "complex");
  expect_refused(npy("|O", "()", "12345678"), "'O'");
  expect_refused(npy("<f8", "()", "\0\0\0\0\0\0\0\x7f"s), "too large for float32");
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
  expect_refused("P5 1 1 9\na", "none is over 9");
}

TEST(Text, ReadsAsPeopleSaveIt) {
  const Numbers expected{1.5, -2, 3, 4, 0.25, 600};
  for (const char* text :
       {"1.5,-2,3\n4,0.25,600", "1,5;-2;3\r\n4;0,25;600\r\n", "1.5\t-2\t3\r4\t.25\t6e2\r",
        "1,5\t-2\t3\n4\t0,25\t600\n", "  1.5   -2 +3\n\n 4\t0.25  6D+02 \n\n", "1,5 -2 3\n4 0,25 600\n",
        "\ufeff1.5, -2, 3,\n,,,\n4, 0.25, 600,\n", "\"1,5\",\"-2\",\"3\"\n\"4\",\"0,25\",\"600\"\n",
        ",1.5,-2,,3\n,4,0.25,,600\n", "[[1.5 -2. 3.]\n [4. 0.25 600.]]",
        "# a, b, c\n1.5,\u22122,3\n% remark\n4,0.25,\u00a0600\n\x1a", "```\n|1.5|-2|3|\n|4|0.25|600|\n```\n",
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
  expect_refused(",a,b\n0,1.5,2\n1,3,4\n", "line 1: the first column has no heading");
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
