// Copies blocks of a and b into the exact order in which the microkernel reads them, padded with zeros to
// whole tiles. It then reads memory in one straight line, whatever the matrices' strides.
#pragma once

#include "core/simd.hpp"
#include "kernels/gemm/packed.hpp"

namespace kplab::gemm {

/// The deepest panel of k. A tile's strip of a (24 kB at most) stays in the first-level cache.
constexpr Index deepest_panel = 512;

/// Row `i` of the sum of `terms`. It is made in `scratch`, unless it exists already.
inline const float* row_of_sum(const std::vector<Term>& terms, Index i, Range cols,
                               float* __restrict scratch) {
  const float* first = &terms[0].view(i, cols.begin);
  if (terms.size() == 1 && terms[0].sign == 1) return first;
  for (Index j = 0; j < cols.size(); ++j) scratch[j] = terms[0].sign * first[j];
  for (std::size_t t = 1; t < terms.size(); ++t) {
    const float* next = &terms[t].view(i, cols.begin);
    for (Index j = 0; j < cols.size(); ++j) scratch[j] += terms[t].sign * next[j];
  }
  return scratch;
}

/// Each row of a block is a short run in a different page, too short for the processor to see coming.
inline void prefetch_row(const std::vector<Term>& terms, Index i, Range cols) {
  if (i >= terms[0].view.rows) return;
  for (const Term& term : terms) {
    for (Index j = cols.begin; j < cols.end; j += 16) __builtin_prefetch(&term.view(i, j), 0, 2);
  }
}

/// One strip of a, at most TileRows high, column by column.
template <int TileRows>
void pack_a(const std::vector<Term>& a, Block strip, float* __restrict packed) {
  static constexpr float zeros[deepest_panel] = {};
  float scratch[TileRows][deepest_panel];
  const float* rows[TileRows];
  for (int i = 0; i < TileRows; ++i) {
    rows[i] = i < strip.rows.size() ? row_of_sum(a, strip.rows.begin + i, strip.cols, scratch[i]) : zeros;
  }
  for (Index k = 0; k < strip.cols.size(); ++k) {
#pragma GCC unroll 16
    for (int i = 0; i < TileRows; ++i) packed[k * TileRows + i] = rows[i][k];
  }
}

/// A block of b as strips TileCols wide, each row by row. `scratch` holds one row of the block.
template <int TileCols>
void pack_b(const std::vector<Term>& b, Block block, float* __restrict packed, float* scratch) {
  constexpr Index rows_ahead = 2;
  const Index depth = block.rows.size();
  const Index width = block.cols.size();
  for (Index k = 0; k < depth; ++k) {
    prefetch_row(b, block.rows.begin + k + rows_ahead, block.cols);
    const float* row = row_of_sum(b, block.rows.begin + k, block.cols, scratch);
    Index j = 0;
    for (; j + TileCols <= width; j += TileCols) {
      for (int lane = 0; lane < TileCols; ++lane) packed[j * depth + k * TileCols + lane] = row[j + lane];
    }
    if (j == width) continue;
    for (int lane = 0; lane < TileCols; ++lane) {
      packed[j * depth + k * TileCols + lane] = j + lane < width ? row[j + lane] : 0;
    }
  }
}

}  // namespace kplab::gemm
