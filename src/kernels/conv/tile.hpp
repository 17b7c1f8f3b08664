// The innermost loop. A tile of sums, several rows high, stays in vector registers. Outputs that lie one
// below another use the same pixels with different weights, so each vector that is loaded feeds many
// multiply-adds:
//
//     pixels of row 0    * w0 -> sums of row 0
//     pixels of row 1    * w1 -> sums of row 0    * w0 -> sums of row 1
//     pixels of row 2    * w2 -> sums of row 0    * w1 -> sums of row 1    * w0 -> sums of row 2
#pragma once

#include "core/simd.hpp"
#include "kernels/conv/neon.hpp"
#include "kernels/conv/pieces.hpp"

namespace kplab::conv {

/// The registers hold rows * vectors sums, one column of weights, and some pixels.
template <int Lanes>
struct Tile {
#ifdef __aarch64__
  static constexpr int registers = Lanes == 4 ? 32 : 16;  // The emulated width compiles sooner with fewer.
#else
  static constexpr int registers = Lanes == 16 ? 32 : 16;
#endif
  static constexpr int rows = largest_block.rows;
  static constexpr int vectors = registers == 32 ? 2 : 1;
  static constexpr int tallest_piece = registers == 32 ? largest_piece.rows : 6;
};

template <int Height, int Rows, int Vectors, class Vector>
void add_column(Vector (&sums)[Rows][Vectors], const float* weights, const float* corner) {
  constexpr int lanes = sizeof(Vector) / sizeof(float);
  float column[Height];
#pragma GCC unroll 16
  for (int u = 0; u < Height; ++u) column[u] = weights[u];
#pragma GCC unroll 32
  for (int row = 0; row < Rows + Height - 1; ++row) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) {
      const Vector pixels = simd::load<lanes>(corner + row * pitch + v * lanes);
      // With so few uses, GCC would load the pixels again for each. It cannot if memory may have changed.
      if constexpr (Rows > 1 && Height <= 3) asm("" ::: "memory");
#pragma GCC unroll 16
      for (int i = 0; i < Rows; ++i) {
        if (0 <= row - i && row - i < Height) sums[i][v] += column[row - i] * pixels;
      }
    }
  }
}

/// Adds a piece to the sums at `tile`, which start from zero if it is the `first`.
template <int Lanes, int Rows, int Vectors, int Height>
void add_piece(const Piece& piece, const float* patch, float* tile, bool first) {
  simd::Vector<float, Lanes> sums[Rows][Vectors];
#pragma GCC unroll 16
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v)
      sums[i][v] = first ? simd::Vector<float, Lanes>{} : simd::load<Lanes>(tile + i * pitch + v * Lanes);
  }
  for (const Column& column : piece.columns) {
    const Index to_next = column.to_next;  // Loaded early, for a core that runs in order.
    add_column<Height>(sums, column.weights, patch);
    patch += to_next;
  }
#pragma GCC unroll 16
  for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) simd::store(tile + i * pitch + v * Lanes, sums[i][v]);
  }
}

}  // namespace kplab::conv
