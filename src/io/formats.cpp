#include "io/formats.hpp"

#include <fmt/core.h>

#include <array>

#include "core/options.hpp"
#include "core/text.hpp"
#include "io/scanning.hpp"

namespace kplab::io {
namespace {

struct Foreign {
  std::string_view magic;
  const char* message;
};

constexpr std::array<Foreign, 11> foreign_formats{{
    {"\x1f\x8b", "it is still compressed with gzip; unpack it first"},
    {"\xfd"
     "7zXZ",
     "it is compressed with xz; unpack it first"},
    {"BZh", "it is compressed with bzip2; unpack it first"},
    {"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first"},
    {"PK\x03\x04", "it is an archive inside an archive; unpack it first"},
    {"PK\x05\x06", "the archive holds no file"},
    {"\xd0\xcf\x11\xe0", "it is an Excel workbook; save the sheet as .csv"},
    {"\xff\xd8\xff", "it is a JPEG picture; convert it to PNG"},
    {"MATLAB 5", "it is a MATLAB file; save the array as .mtx or .csv"},
    {"\x89HDF", "it is an HDF5 file; save the array as .npy"},
    {"version https://git-lfs", "it is a Git LFS pointer, not the data; run git lfs pull"},
}};

bool has_matrix_market_banner(std::string_view head) {
  const std::size_t start = head.find_first_not_of("% \t\r\n");
  return start != std::string_view::npos && lower_case(head.substr(start, 12)) == "matrixmarket";
}

/// Its third line starts with a type such as RUA, and its fourth with a Fortran format such as (16I5).
bool is_harwell_boeing(std::string_view head) {
  Lines lines(head);
  if (!lines.next() || !lines.next() || !lines.next()) return false;
  std::string_view rest = lines.text();
  const std::string type = lower_case(take_word(rest));
  if (type.size() != 3 || (type[2] != 'a' && type[2] != 'e') || !lines.next()) return false;
  rest = lines.text();
  return take_word(rest).starts_with('(');
}

bool has_netpbm_magic(std::string_view head) {
  return head.size() > 2 && head[0] == 'P' && is_digit(head[1]) && (is_blank(head[2]) || head[2] == '#');
}

Format format_by_first_bytes(const InputFile& file) {
  const std::string_view head = file.bytes().substr(0, 4096);
  std::string extension = extension_of(file.name());
  if (extension == ".gz")
    extension = extension_of(file.name().substr(0, file.name().size() - extension.size()));
  if (head.empty()) file.fail("the file is empty");
  if (head.starts_with("\x93NUMPY")) return Format::npy;
  if (head.starts_with("\x89PNG")) return Format::png;
  if (has_matrix_market_banner(head)) return Format::matrix_market;
  // A table's first heading may be P1 or P2.
  const bool named_as_text = extension == ".csv" || extension == ".tsv" || extension == ".txt";
  if (has_netpbm_magic(head) && !named_as_text) return Format::pgm;

  for (const Foreign& format : foreign_formats) {
    if (head.starts_with(format.magic)) file.fail(format.message);
  }
  if (is_harwell_boeing(head)) {
    file.fail(3, "this is the Harwell-Boeing format; use the Matrix Market (.mtx) copy of the matrix");
  }
  if (extension == ".mtx") {
    file.fail(1, "a Matrix Market file starts with a banner: %%MatrixMarket matrix coordinate real general");
  }
  if (extension == ".npy" || extension == ".png" || extension == ".pgm") {
    file.fail(fmt::format("it does not start as a {} file does, so it is damaged or misnamed", extension));
  }
  if (head.find('\0') != std::string_view::npos) {
    file.fail("it is not in a format that kplab reads: .npy, Matrix Market, PNG, PGM or UTF-8 text");
  }
  return Format::delimited;
}

int to_pixel(double value, int bits) {
  return std::isnan(value) ? 0 : static_cast<int>(std::lrint(std::clamp<double>(value, 0, brightest(bits))));
}

}  // namespace

std::string too_large_for_float(double value) {
  return fmt::format("{:.7g} is too large for float32, which ends at 3.4e38; scale the values down", value);
}

std::string spell(const Source& values, Index i, Index j) {
  const double value = values(i, j);
  if (std::isnan(value)) return "nan";
  // A large integer keeps all its digits. Cut short, it would spell another, which float32 cannot hold.
  const bool is_large_integer = std::abs(value) > 0x1p24 && std::abs(value) <= 0x1p64;
  return values.is_float() && !is_large_integer ? fmt::format("{}", static_cast<float>(value))
                                                : fmt::format("{}", value);
}

Format detect_format(const InputFile& file, const TableOptions& table) {
  const Format format = format_by_first_bytes(file);
  if (format != Format::delimited && (table.has_heading || table.has_labels)) {
    file.fail(fmt::format("it is no text table, so leave '{}' out of --heading and --labels", table.name));
  }
  return format;
}

void require_usable_shape(const InputFile& file, const ArrayShape& shape) {
  const auto [rows, cols] = shape.plane;
  if (rows <= 0 || cols <= 0 || shape.channels <= 0) file.fail("its array has no elements");
  if (cols > max_extent || rows > max_extent / shape.channels) {
    file.fail(fmt::format("its array is too large: kplab takes at most {} rows or columns", max_extent));
  }
}

std::string pixel_row(const Source& values, const ArrayShape& shape, Index i) {
  std::string row;
  for (Index j = 0; j < shape.plane.cols; ++j) {
    for (Index channel = 0; channel < shape.channels; ++channel) {
      const int pixel = to_pixel(values(channel * shape.plane.rows + i, j), shape.picture_bits);
      if (shape.picture_bits == 16) row += static_cast<char>(pixel >> 8);
      row += static_cast<char>(pixel & 0xff);
    }
  }
  return row;
}

void note_changed_pixels(const std::string& path, const Source& values, const ArrayShape& shape, Sink& sink) {
  Index rounded = 0;
  Index clamped = 0;
  for (Index i = 0; i < shape.stacked().rows; ++i) {
    for (Index j = 0; j < shape.plane.cols; ++j) {
      const double value = values(i, j);
      const bool in_range = value >= 0 && value <= brightest(shape.picture_bits);
      if (!in_range) ++clamped;
      if (in_range && value != to_pixel(value, shape.picture_bits)) ++rounded;
    }
  }
  if (rounded + clamped == 0) return;
  sink.note(
      fmt::format("{} holds whole numbers from 0 to {}: {} rounded, {} clamped; .npy keeps them exactly",
                  path, brightest(shape.picture_bits), counted(rounded, "value"), clamped));
}

}  // namespace kplab::io
