// Netpbm's grey pictures (PGM), plain or raw. Its colour pictures (PPM) are read too.
#include <fmt/core.h>

#include "core/options.hpp"
#include "core/text.hpp"
#include "io/formats.hpp"
#include "io/scanning.hpp"

namespace kplab::io {
namespace {

/// Takes the next word off `rest`, passing over comments.
std::string_view take_token(std::string_view& rest) {
  const auto drop = [&](std::size_t count) { rest.remove_prefix(std::min(count, rest.size())); };
  while (!rest.empty() && (is_blank(rest[0]) || rest[0] == '#')) {
    drop(rest[0] == '#' ? rest.find_first_of("\r\n") : 1);
  }
  std::size_t end = 0;
  while (end < rest.size() && !is_blank(rest[end]) && rest[end] != '#') ++end;
  const std::string_view token = rest.substr(0, end);
  drop(end);
  return token;
}

[[noreturn]] void fail_at(const InputFile& file, std::string_view token, const std::string& message) {
  Lines lines(file.bytes());
  while (lines.next() && lines.text().data() + lines.text().size() < token.data()) continue;
  file.fail(lines.number(), message);
}

Index take_integer(const InputFile& file, std::string_view& rest, const char* what, Index least, Index most) {
  const std::string_view token = take_token(rest);
  if (token.empty()) fail_at(file, token, fmt::format("the file ends before {}", what));
  const Index value = parse_integer(token).value_or(-1);
  if (value < least || value > most) {
    fail_at(
        file, token,
        fmt::format("{} must be a whole number from {} to {}, not {}", what, least, most, excerpt(token)));
  }
  return value;
}

/// Fills `target` with `next(index)`, in the order in which a picture stores its samples.
template <class Next>
void read_samples(const ArrayShape& shape, const Target& target, const Next& next) {
  Index index = 0;
  for (Index i = 0; i < shape.plane.rows; ++i) {
    for (Index j = 0; j < shape.plane.cols; ++j) {
      for (Index channel = 0; channel < shape.channels; ++channel) {
        target.set(channel * shape.plane.rows + i, j, static_cast<double>(next(index++)));
      }
    }
  }
}

OpenedArray open_plain(const InputFile& file, const ArrayShape& shape, Index largest, std::string_view body) {
  const Index samples = shape.stacked().rows * shape.plane.cols;
  Index found = 0;
  std::string_view last = body.substr(0, 0);
  for (std::string_view rest = body; found <= samples; ++found) {
    const std::string_view token = take_token(rest);
    if (token.empty()) break;
    last = token;
  }
  if (found != samples) {
    fail_at(file, last,
            fmt::format("the header promises {}, but the file holds {}", counted(samples, "value"),
                        found > samples ? "more" : std::to_string(found)));
  }
  return {shape, [=](const Target& target) {
            std::string_view rest = body;
            read_samples(shape, target,
                         [&](Index) { return take_integer(file, rest, "a pixel", 0, largest); });
          }};
}

OpenedArray open_raw(const InputFile& file, const ArrayShape& shape, Index largest, std::string_view body,
                     Sink& sink) {
  const Index bytes = shape.stacked().rows * shape.plane.cols * (shape.picture_bits / 8);
  if (body.starts_with('#')) body.remove_prefix(std::min(body.find_first_of("\r\n"), body.size()));
  // One blank ends the header, but a program on Windows may have written two.
  const bool crlf = body.starts_with("\r\n") && static_cast<Index>(body.size()) - 2 == bytes;
  body.remove_prefix(std::min<std::size_t>(crlf ? 2 : 1, body.size()));
  if (static_cast<Index>(body.size()) < bytes) {
    file.fail(fmt::format("it is truncated: the header promises {} of pixels, but the file holds {}",
                          counted(bytes, "byte"), body.size()));
  }
  if (const std::string_view extra = trim(body.substr(bytes));
      extra.starts_with("P5") || extra.starts_with("P6")) {
    sink.note(fmt::format("{}: what follows its first picture is left out", file.name()));
  } else if (!extra.empty()) {
    file.fail(fmt::format("it is damaged: the header promises {} of pixels, but the file holds {}",
                          counted(bytes, "byte"), body.size()));
  }
  return {
      shape, [=](const Target& target) {
        read_samples(shape, target, [&](Index index) {
          const int value =
              sample_at(reinterpret_cast<const unsigned char*>(body.data()), index, shape.picture_bits);
          if (value > largest) {
            file.fail(fmt::format("a pixel is {}, but the header says that none is over {}", value, largest));
          }
          return value;
        });
      }};
}

}  // namespace

OpenedArray open_pgm(const InputFile& file, Sink& sink) {
  std::string_view rest = file.bytes();
  const std::string_view magic = take_token(rest);
  const bool plain = magic == "P2" || magic == "P3";
  if (!plain && magic != "P5" && magic != "P6") {
    file.fail(fmt::format("it is a Netpbm file of type {}; convert it to PGM or PNG", excerpt(magic)));
  }
  ArrayShape shape;
  shape.channels = magic == "P3" || magic == "P6" ? 3 : 1;
  shape.plane.cols = take_integer(file, rest, "the width", 1, max_extent);
  shape.plane.rows = take_integer(file, rest, "the height", 1, max_extent);
  const Index largest = take_integer(file, rest, "the largest value", 1, brightest(16));
  shape.picture_bits = largest > brightest(8) ? 16 : 8;
  require_usable_shape(file, shape);
  return plain ? open_plain(file, shape, largest, rest) : open_raw(file, shape, largest, rest, sink);
}

void write_pgm(AtomicFile& file, const Source& values, const ArrayShape& shape) {
  file.write(
      fmt::format("P5\n{} {}\n{}\n", shape.plane.cols, shape.plane.rows, brightest(shape.picture_bits)));
  for (Index i = 0; i < shape.plane.rows; ++i) file.write(pixel_row(values, shape, i));
}

}  // namespace kplab::io
