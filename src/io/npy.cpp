// NumPy's .npy: a magic string, a version, a header in the form of a Python dictionary, then the raw values.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "core/text.hpp"
#include "io/formats.hpp"

namespace kplab::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 0x1f;
    const int fraction = bits & 0x3ff;
    const double sign = (bits & 0x8000) != 0 ? -1 : 1;
    if (exponent == 0x1f) return fraction == 0 ? sign * INFINITY : NAN;
    return sign * (exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 0x400, exponent - 25));
  }
};

template <class T>
double load(const char* stored, bool big_endian) {
  std::array<char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), stored, sizeof(T));
  if (big_endian) std::reverse(bytes.begin(), bytes.end());
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return static_cast<double>(value);
}

struct NumberType {
  std::string_view code;
  double (*load)(const char*, bool);

  Index bytes() const { return code[1] - '0'; }
};

constexpr std::array<NumberType, 12> number_types{{{"f2", load<Half>},
                                                   {"f4", load<float>},
                                                   {"f8", load<double>},
                                                   {"i1", load<std::int8_t>},
                                                   {"i2", load<std::int16_t>},
                                                   {"i4", load<std::int32_t>},
                                                   {"i8", load<std::int64_t>},
                                                   {"u1", load<std::uint8_t>},
                                                   {"u2", load<std::uint16_t>},
                                                   {"u4", load<std::uint32_t>},
                                                   {"u8", load<std::uint64_t>},
                                                   {"b1", load<std::uint8_t>}}};

struct Layout {
  ArrayShape shape;
  NumberType type;
  bool big_endian;
  bool fortran_order;
};

/// Takes the header's dictionary off the front of `rest`.
std::string_view take_header(const InputFile& file, std::string_view& rest) {
  const auto take = [&](std::size_t count) {
    if (count > rest.size()) file.fail("it is truncated: the file ends inside its header");
    rest.remove_prefix(count);
    return std::string_view(rest.data() - count, count);
  };
  const int version = static_cast<unsigned char>(take(magic.size() + 2)[magic.size()]);
  if (version < 1 || version > 3)
    file.fail(fmt::format("it is .npy version {}; kplab reads 1 to 3", version));
  const double length =
      version == 1 ? load<std::uint16_t>(take(2).data(), false) : load<std::uint32_t>(take(4).data(), false);
  return take(static_cast<std::size_t>(length));
}

/// The header from the start of `key`'s value onwards.
std::string_view value_of(const InputFile& file, std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) file.fail(fmt::format("its header is damaged: it has no '{}'", key));
  return trim(header.substr(colon + 1));
}

ArrayShape parse_shape(const InputFile& file, std::string_view text) {
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) file.fail("its header's shape is damaged");
  std::vector<std::string> words = split(text.substr(1, end - 1), ',');
  if (trim(words.back()).empty()) words.pop_back();
  if (words.size() > 3) {
    file.fail(fmt::format("its array has {} dimensions; kplab reads up to 3 (rows, columns, channels)",
                          words.size()));
  }
  std::array<Index, 3> sizes{1, 1, 1};
  for (std::size_t axis = 0; axis < words.size(); ++axis) {
    std::string_view word = trim(words[axis]);
    if (word.ends_with('L')) word.remove_suffix(1);  // Python 2's long integers.
    sizes[axis] = parse_integer(word).value_or(-1);
    if (sizes[axis] < 0)
      file.fail(fmt::format("its header's shape is damaged: {} is no size", excerpt(word)));
  }
  return {{sizes[0], sizes[1]}, sizes[2], words.size() < 2};
}

Layout parse_header(const InputFile& file, std::string_view header) {
  std::string_view code = value_of(file, header, "descr");
  if (code.starts_with('[')) file.fail("it holds records with named fields; save one field as a plain array");
  code.remove_prefix(code.empty() ? 0 : 1);
  code = code.substr(0, code.find_first_of("'\""));
  const bool big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code.starts_with('c')) file.fail("it holds complex numbers; save the real part or the magnitude");
  const auto* type = std::find_if(number_types.begin(), number_types.end(),
                                  [&](const NumberType& known) { return known.code == code; });
  if (type == number_types.end()) {
    file.fail(fmt::format("kplab cannot read its type {}; save it with .astype('float64')", excerpt(code)));
  }

  const std::string_view order = value_of(file, header, "fortran_order");
  if (!order.starts_with("True") && !order.starts_with("False")) file.fail("its header's order is damaged");
  return {parse_shape(file, value_of(file, header, "shape")), *type, big_endian, order.starts_with("True")};
}

/// As PyTorch stores a picture: the first side is short, or is the odd one out.
bool looks_channels_first(const ArrayShape& shape) {
  constexpr Index most_colours = 4;
  const auto [first, second] = shape.plane;
  const Index third = shape.channels;
  return third > most_colours && (first <= most_colours || 2 * first <= std::min(second, third) ||
                                  (second == third && first != second));
}

/// A 64-bit integer may already have been rounded, to a double that float32 holds exactly. Returns a
/// neighbour that gives the same float32, but does not hide that the integer changes.
double with_lost_digits(double value, const char* stored, const Layout& layout) {
  const bool rounded = std::abs(value) >= 0x1p53 && layout.type.code[0] != 'f' &&
                       load<std::uint16_t>(stored + (layout.big_endian ? 6 : 0), false) != 0;
  return rounded && static_cast<float>(value) == value ? std::nextafter(value, 0) : value;
}

void read_values(const InputFile& file, const Layout& layout, const char* data, const Target& target) {
  const auto [rows, cols] = layout.shape.plane;
  const Index channels = layout.shape.channels;
  // Tiles keep both sides in the cache when the file's order is not ours.
  const Index tile_cols = layout.fortran_order ? 16 : cols;
  for (Index channel = 0; channel < channels; ++channel) {
    for (Index first_col = 0; first_col < cols; first_col += tile_cols) {
      for (Index i = 0; i < rows; ++i) {
        for (Index j = first_col; j < std::min(cols, first_col + tile_cols); ++j) {
          const Index position =
              layout.fortran_order ? (channel * cols + j) * rows + i : (i * cols + j) * channels + channel;
          const char* stored = data + position * layout.type.bytes();
          double value = layout.type.load(stored, layout.big_endian);
          if (target.is_float()) value = with_lost_digits(value, stored, layout);
          if (!target.set(channel * rows + i, j, value)) {
            file.fail(fmt::format("at ({}, {}), {}", i, j, too_large_for_float(value)));
          }
        }
      }
    }
  }
}

template <class T>
void write_rows(AtomicFile& file, const Source& values, const ArrayShape& shape) {
  constexpr std::size_t block_size = 1 << 14;
  std::vector<T> block;
  const auto flush = [&] {
    file.write({reinterpret_cast<const char*>(block.data()), block.size() * sizeof(T)});
    block.clear();
  };
  for (Index i = 0; i < shape.plane.rows; ++i) {
    for (Index j = 0; j < shape.plane.cols; ++j) {
      for (Index channel = 0; channel < shape.channels; ++channel) {
        block.push_back(static_cast<T>(values(channel * shape.plane.rows + i, j)));
      }
      if (block.size() >= block_size) flush();
    }
  }
  flush();
}

}  // namespace

OpenedArray open_npy(const InputFile& file, Sink& sink) {
  std::string_view data = file.bytes();
  const Layout layout = parse_header(file, take_header(file, data));
  require_usable_shape(file, layout.shape);
  const Index promised = layout.shape.stacked().rows * layout.shape.plane.cols;
  const Index held = static_cast<Index>(data.size()) / layout.type.bytes();
  if (held < promised) {
    file.fail(fmt::format("it is truncated: the header promises {}, but the file holds {}",
                          counted(promised, "value"), held));
  }
  const std::string_view extra = data.substr(promised * layout.type.bytes());
  if (extra.starts_with(magic)) {
    sink.note(fmt::format("{}: what follows its first array is left out", file.name()));
  } else if (held > promised && extra != "\n" && extra != "\r\n") {
    file.fail(fmt::format("it is damaged: the header promises {}, but the file holds {}",
                          counted(promised, "value"), held));
  }
  if (looks_channels_first(layout.shape)) {
    sink.note(
        fmt::format("{}: read as {} rows, {} columns and {} channels, but it looks channels-first; if it is, "
                    "save numpy.moveaxis(a, 0, -1)",
                    file.name(), layout.shape.plane.rows, layout.shape.plane.cols, layout.shape.channels));
  }
  return {layout.shape, [=](const Target& target) { read_values(file, layout, data.data(), target); }};
}

void write_npy(AtomicFile& file, const Source& values, const ArrayShape& shape) {
  const auto [rows, cols] = shape.plane;
  std::string sizes = fmt::format("{}, {}", rows, cols);
  if (shape.channels > 1) {
    sizes += fmt::format(", {}", shape.channels);
  } else if (shape.is_vector && std::min(rows, cols) <= 1) {
    sizes = fmt::format("{},", rows * cols);
  }
  // Padded so that the values start at byte 128, as NumPy's own do.
  constexpr char header_bytes = 118;
  const std::string header = fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}), }}",
                                         values.is_float() ? 4 : 8, sizes);
  file.write(std::string(magic) + std::string{1, 0, header_bytes, 0});
  file.write(fmt::format("{:<{}}\n", header, header_bytes - 1));
  values.is_float() ? write_rows<float>(file, values, shape) : write_rows<double>(file, values, shape);
}

}  // namespace kplab::io
