// The innermost loop. A small tile of c stays in vector registers for a whole panel of k, so each value
// loaded from a or b feeds many fused multiply-adds and c is touched only at the end.
#pragma once

#include "core/simd.hpp"
#include "kernels/gemm/packed.hpp"

namespace kplab::gemm {

/// The largest tile that leaves registers for one row of b and one value of a.
template <int Lanes>
struct Tile {
#ifdef __aarch64__
  static constexpr int rows = Lanes == 16 ? 12 : 8;  // NEON has 32 registers
  static constexpr int vectors = Lanes == 16 ? 2 : 3;
#else
  static constexpr int rows = Lanes == 16 ? 12 : 6;  // AVX-512 has 32, AVX2 and SSE2 16
  static constexpr int vectors = 2;
#endif
  static constexpr int cols = vectors * Lanes;
};

constexpr int floats_per_cache_line = 16;

/// `a` holds Tile::rows values and `b` Tile::cols values for each step of k. `where` is the tile's place in
/// each target; at an edge it is smaller than a Tile, and the extra rows and columns are computed but not
/// stored.
template <int Lanes>
void microkernel(const float* a, const float* b, Index depth, const std::vector<Target>& targets, Block where,
                 bool first_panel) {
  using T = Tile<Lanes>;
  using Vector = simd::Vector<float, Lanes>;
  constexpr int steps_ahead = 16;

  Vector sum[T::rows][T::vectors] = {};
  const auto step = [&] {
    Vector b_row[T::vectors];
#pragma GCC unroll 4
    for (int v = 0; v < T::vectors; ++v) b_row[v] = simd::load<Lanes>(b + v * Lanes);
#pragma GCC unroll 4
    for (int j = 0; j < T::cols; j += floats_per_cache_line)
      __builtin_prefetch(b + steps_ahead * T::cols + j);
#pragma GCC unroll 16
    for (int i = 0; i < T::rows; ++i) {
#pragma GCC unroll 4
      for (int v = 0; v < T::vectors; ++v) sum[i][v] += a[i] * b_row[v];
    }
    a += T::rows;
    b += T::cols;
  };

  // c comes from main memory. Ask for one row of it every few steps, so that it is here by the end.
  Index k = 0;
  for (const Target& target : targets) {
    for (Index i = where.rows.begin; i < where.rows.end && k + 4 <= depth; ++i, k += 4) {
      const float* row = &target.view(i, where.cols.begin);
      for (int j = 0; j < T::cols; j += floats_per_cache_line) __builtin_prefetch(row + j, 1, 2);
      __builtin_prefetch(row + T::cols - 1, 1, 2);
#pragma GCC unroll 4
      for (int repeat = 0; repeat < 4; ++repeat) step();
    }
  }
#pragma GCC unroll 4
  for (; k < depth; ++k) step();

  float tile[T::rows][T::cols];
#pragma GCC unroll 16
  for (int i = 0; i < T::rows; ++i) {
#pragma GCC unroll 4
    for (int v = 0; v < T::vectors; ++v) simd::store(&tile[i][v * Lanes], sum[i][v]);
  }
  for (const Target& target : targets) {
    const bool overwrite = first_panel && target.update == Update::overwrite;
    const FloatView c = target.view.block(where);
    const float sign = target.sign;
    for (Index i = 0; i < c.rows; ++i) {
      float* row = c.row(i);
      if (c.cols < T::cols) {
        for (Index j = 0; j < c.cols; ++j) row[j] = sign * tile[i][j] + (overwrite ? 0.0F : row[j]);
        continue;
      }
      for (int j = 0; j < T::cols; j += Lanes) {
        const Vector product = sign * simd::load<Lanes>(&tile[i][j]);
        simd::store(row + j, overwrite ? product : product + simd::load<Lanes>(row + j));
      }
    }
  }
}

}  // namespace kplab::gemm
