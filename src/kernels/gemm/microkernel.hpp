// The innermost loop of the packed product: one tile, for a whole panel of k.
#pragma once

#include "kernels/gemm/packing.hpp"
#include "kernels/gemm/tile.hpp"

namespace kplab::gemm {

/// The largest tile that leaves registers for a and b. AVX-512 and NEON have 32, and the others 16. NEON
/// needs one for each row of a.
template <int Lanes>
struct PackedTile {
  static constexpr int rows = Lanes == 16 || on_arm ? 8 : 6;
  static constexpr int vectors = Lanes == 16 ? 3 : 2;
  static constexpr int cols = vectors * Lanes;
};

/// One tile, at `where` in each target, from a packed strip of a and the first `Vectors` of a packed strip of
/// b. Meanwhile the cache fetches `soon_needed`, one line for every eight steps.
template <int Lanes, int Vectors>
void microkernel(const float* a, const float* b, Index depth, const std::vector<Target>& targets, Block where,
                 bool first_panel, const float* soon_needed) {
  using T = PackedTile<Lanes>;
  constexpr int b_ahead = std::max(8 * T::cols, 128);
  // With only 16 registers, GCC mixes two steps and then keeps some sums in memory.
  constexpr int steps = on_arm ? 4 : Lanes == 16 ? 2 : 1;
  Tile<Lanes, T::rows, Vectors> tile;
  const float* const a_end = a + depth;
  const float* const last_steps = a + depth / steps * steps;
  const auto advance = [&] {
    __builtin_prefetch(soon_needed, 0, 2);
    tile.template add<steps, b_ahead>(a, packed_a_stride, b, T::cols);
    soon_needed += 2 * steps;
    a += steps;
    b += steps * T::cols;
  };

  // c comes from main memory. Ask for one line of it every few steps, so that it is here by the end; asking
  // for more at once would stall the loads of b.
  constexpr int lines_per_row = tile.cols / floats_per_cache_line + 1;
  for (const Target& target : targets) {
    for (Index i = where.rows.begin; i < where.rows.end && a_end - a >= 4 * lines_per_row; ++i) {
      const float* row = &target.view(i, where.cols.begin);
#pragma GCC unroll 1
      for (int line = 0; line < lines_per_row; ++line) {
        __builtin_prefetch(row + std::min<Index>(line * floats_per_cache_line, tile.cols - 1), 1, 2);
#pragma GCC unroll 1
        for (int done = 0; done < 4; done += steps) advance();
      }
    }
  }
  while (a < last_steps) advance();
#pragma GCC unroll 1
  for (; a < a_end; ++a, b += T::cols) tile.template add<1>(a, packed_a_stride, b, T::cols);

  for (const Target& target : targets)
    tile.store(target.view.block(where), target.sign, first_panel && target.update == Update::overwrite);
}

}  // namespace kplab::gemm
