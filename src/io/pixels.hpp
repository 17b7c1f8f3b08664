// PNG and PGM store a row alike: pixel after pixel, channel after channel, and 16 bits high byte first.
#pragma once

#include <string>

#include "io/formats.hpp"

namespace kplab::io {

/// As in libpng by default. A reader must hold a row before it can know that the file backs its header.
constexpr Index widest_png = 1'000'000;

/// Sample number `index` of a stored row.
inline int sample_at(const unsigned char* row, Index index, int bits) {
  return bits == 16 ? row[2 * index] << 8 | row[2 * index + 1] : row[index];
}

constexpr int brightest(int bits) {
  return (1 << bits) - 1;
}

/// Row `i` as it is stored: rounded, and clamped to the picture's depth, with NaN as 0.
std::string pixel_row(const Source& values, const ArrayShape& shape, Index i);

/// Says what `pixel_row` rounds and clamps, if anything.
void note_changed_pixels(const std::string& path, const Source& values, const ArrayShape& shape, Sink& sink);

}  // namespace kplab::io
