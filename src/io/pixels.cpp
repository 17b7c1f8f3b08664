#include "io/pixels.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace kplab::io {
namespace {

int to_pixel(double value, int bits) {
  return std::isnan(value) ? 0 : static_cast<int>(std::lrint(std::clamp<double>(value, 0, brightest(bits))));
}

}  // namespace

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
