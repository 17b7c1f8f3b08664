// One column of weights, for Arm. A small core runs its instructions in order, and stands still if a value is
// used just after it is loaded. So each row of pixels is loaded one row early.
#pragma once

#include "kernels/conv/pieces.hpp"
#include "kernels/neon.hpp"

#ifdef __aarch64__
namespace kplab::conv {

/// A load that stays where it is written, and needs no register for its distance from `corner`.
inline NeonVector load_here(const float* source) {
  using Unaligned [[gnu::aligned(4), gnu::may_alias]] = NeonVector;
  NeonVector value;
  asm volatile("ldr %q0, %1" : "=w"(value) : "m"(*reinterpret_cast<const Unaligned*>(source)));
  return value;
}

template <int Height, int Rows, int Vectors>
void add_column(NeonVector (&sums)[Rows][Vectors], const float* weights, const float* corner) {
  constexpr int pixel_rows = Rows + Height - 1;
  NeonVector fours[ceil_div(Height, 4)];
  NeonVector pixels[pixel_rows][Vectors];
  const auto load_row = [&](int row) {
    if (row < Height && row % 4 == 0) fours[row / 4] = load_here(weights + row);
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) pixels[row][v] = load_here(corner + row * pitch + 4 * v);
  };
  load_row(0);
#pragma GCC unroll 32
  for (int row = 0; row < pixel_rows; ++row) {
    if (row + 1 < pixel_rows) load_row(row + 1);
#pragma GCC unroll 16
    for (int i = 0; i < Rows; ++i) {
      const int u = row - i;
      if (u < 0 || u >= Height) continue;
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v)
        sums[i][v] = multiply_add(sums[i][v], pixels[row][v], fours[u / 4], u % 4);
    }
  }
}

}  // namespace kplab::conv
#endif
