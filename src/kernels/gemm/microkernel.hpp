// The innermost loop. A small tile of c stays in vector registers for a whole panel of k, so each value
// loaded from a or b feeds many fused multiply-adds and c is touched only at the end.
#pragma once

#include "core/simd.hpp"
#include "kernels/gemm/packing.hpp"

namespace kplab::gemm {

/// The largest tile that leaves registers for one row of b and one value of a.
template <int Lanes>
struct Tile {
#ifdef __aarch64__
  static constexpr int registers = 32;
#else
  static constexpr int registers = Lanes == 16 ? 32 : 16;
#endif
  static constexpr int rows = registers == 32 ? 8 : 6;
  static constexpr int vectors = registers == 32 ? 3 : 2;
  static constexpr int cols = vectors * Lanes;
};

template <int Lanes>
using Sums = simd::Vector<float, Lanes>[Tile<Lanes>::rows][Tile<Lanes>::vectors];

/// Adds `sums` to one target. At an edge `c` is smaller than a tile, and the other sums are dropped.
template <int Lanes>
void store_tile(const Sums<Lanes>& sums, FloatView c, float sign, bool overwrite) {
  using T = Tile<Lanes>;
  const bool at_edge = c.shape() != Shape{T::rows, T::cols};
  float whole_tile[T::rows * T::cols];
  const FloatView tile = at_edge ? FloatView{whole_tile, T::rows, T::cols, T::cols} : c;
  if (at_edge && !overwrite) {
    fill(tile, 0.0F);
    copy(c, tile);
  }
#pragma GCC unroll 16
  for (int i = 0; i < T::rows; ++i) {
#pragma GCC unroll 4
    for (int v = 0; v < T::vectors; ++v) {
      float* place = &tile(i, v * Lanes);
      simd::store(place, overwrite ? sign * sums[i][v] : sign * sums[i][v] + simd::load<Lanes>(place));
    }
  }
  if (at_edge) copy(tile.block(whole(c.shape())), c);
}

/// One tile, at `where` in each target, from a packed strip of a and a packed strip of b. Meanwhile the cache
/// fetches `soon_needed`, one line for every eight steps.
template <int Lanes>
void microkernel(const float* a, const float* b, Index depth, const std::vector<Target>& targets, Block where,
                 bool first_panel, const float* soon_needed) {
  using T = Tile<Lanes>;
  constexpr int steps_ahead = 8;
  constexpr int steps_per_line = 4;
  Sums<Lanes> sums = {};
  const auto step = [&] {
    simd::Vector<float, Lanes> b_row[T::vectors];
#pragma GCC unroll 4
    for (int v = 0; v < T::vectors; ++v) b_row[v] = simd::load<Lanes>(b + v * Lanes);
#pragma GCC unroll 4
    for (int j = 0; j < T::cols; j += floats_per_cache_line)
      __builtin_prefetch(b + steps_ahead * T::cols + j);
#pragma GCC unroll 16
    for (int i = 0; i < T::rows; ++i) {
#pragma GCC unroll 4
      for (int v = 0; v < T::vectors; ++v) sums[i][v] += a[i * packed_a_stride] * b_row[v];
    }
    a += 1;
    b += T::cols;
  };

  Index k = 0;
  const auto two_steps = [&] {
    __builtin_prefetch(soon_needed, 0, 2);
    soon_needed += 4;
    step();
    step();
  };
  // c comes from main memory. Ask for one line of it every few steps, so that it is here by the end; asking
  // for more at once would stall the loads of b.
  constexpr int lines_per_row = T::cols / floats_per_cache_line + 1;
  for (const Target& target : targets) {
    for (Index i = where.rows.begin; i < where.rows.end && k + steps_per_line * lines_per_row <= depth; ++i) {
      const float* row = &target.view(i, where.cols.begin);
#pragma GCC unroll 1
      for (int line = 0; line < lines_per_row; ++line) {
        __builtin_prefetch(row + std::min<Index>(line * floats_per_cache_line, T::cols - 1), 1, 2);
        for (int done = 0; done < steps_per_line; done += 2, k += 2) two_steps();
      }
    }
  }
  for (; k + 2 <= depth; k += 2) two_steps();
  if (k < depth) step();

  for (const Target& target : targets) {
    store_tile<Lanes>(sums, target.view.block(where), target.sign,
                      first_panel && target.update == Update::overwrite);
  }
}

}  // namespace kplab::gemm
