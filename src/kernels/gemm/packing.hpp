// Copies blocks of a and b into compact panels, padded with zeros to whole tiles. The microkernel then finds
// every value at a fixed offset and in the cache, whatever the matrices' strides.
#pragma once

#include "core/simd.hpp"
#include "kernels/gemm/packed.hpp"

namespace kplab::gemm {

/// The deepest panel of k. A tile's strip of a stays in the first-level cache.
constexpr Index deepest_panel = 512;
/// From one packed row of a to the next. The extra line spreads the rows over the cache's sets.
constexpr Index packed_a_stride = deepest_panel + floats_per_cache_line;

/// Writes row `i` of the sum of `terms`.
inline void sum_row(const std::vector<Term>& terms, Index i, Range cols, float* __restrict sum) {
  constexpr Index rows_ahead = 2;
  for (const Term& term : terms) {
    // Each row of a block is a short run in a different page, too short for the processor to see coming.
    const float* row = &term.view(i, cols.begin);
    const float* later = i + rows_ahead < term.view.rows ? row + rows_ahead * term.view.stride : row;
    for (Index j = 0; j < cols.size(); j += floats_per_cache_line) __builtin_prefetch(later + j, 0, 2);

    const float sign = term.sign;
    if (&term == terms.data()) {
      for (Index j = 0; j < cols.size(); ++j) sum[j] = sign * row[j];
    } else {
      for (Index j = 0; j < cols.size(); ++j) sum[j] += sign * row[j];
    }
  }
}

/// One strip of a, filled up with zeros to `tile_rows` rows.
inline void pack_a(const std::vector<Term>& a, Block strip, Index tile_rows, float* packed) {
  for (Index i = 0; i < tile_rows; ++i, packed += packed_a_stride) {
    if (i < strip.rows.size()) {
      sum_row(a, strip.rows.begin + i, strip.cols, packed);
    } else {
      std::fill_n(packed, strip.cols.size(), 0.0F);
    }
  }
}

/// A block of b as strips TileCols wide, each row by row. `row` is room for one padded row of the block.
template <int TileCols>
void pack_b(const std::vector<Term>& b, Block block, float* __restrict packed, float* __restrict row) {
  const Index depth = block.rows.size();
  const Index width = round_up(block.cols.size(), TileCols);
  std::fill(row + block.cols.size(), row + width, 0.0F);
  for (Index k = 0; k < depth; ++k) {
    sum_row(b, block.rows.begin + k, block.cols, row);
    for (Index j = 0; j < width; j += TileCols) {
#pragma omp simd
      for (int lane = 0; lane < TileCols; ++lane) packed[j * depth + k * TileCols + lane] = row[j + lane];
    }
  }
}

}  // namespace kplab::gemm
