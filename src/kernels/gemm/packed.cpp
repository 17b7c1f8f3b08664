// Packed panels and a register microkernel. Each level of the memory holds the piece that the next loop
// reuses: a tile of c in registers, a strip of a in the first-level cache, a block of b in the second, and a
// panel of a, which the threads share, in the third.
#include <omp.h>

#include "core/caches.hpp"
#include "core/partition.hpp"
#include "kernels/gemm/microkernel.hpp"
#include "kernels/gemm/packing.hpp"
#include "kernels/gemm/workspace.hpp"

namespace kplab::gemm {
namespace {

constexpr Index tallest_panel = 4200;

/// A strip of a fills at most half of the first-level cache. A small second-level cache makes the panel
/// thinner still, so that a block of b is wide enough to repay the fetching of a.
Index panel_depth() {
  constexpr Index tile_rows = 8;
  constexpr Index narrowest_block = 128;
  return std::clamp(std::min(floats_in(caches().first_level_bytes / 2) / tile_rows,
                             floats_in(caches().second_level_bytes / 2) / narrowest_block),
                    Index{64}, deepest_panel);
}

/// The widest block of b that fills half of the second-level cache.
Index widest_block(Index depth, Index tile_cols) {
  const Index cols = std::min<Index>(floats_in(caches().second_level_bytes / 2) / depth, 1024);
  return std::max<Index>(cols / tile_cols, 1) * tile_cols;
}

/// `range` in about `count` pieces, each but the last a whole number of tiles.
std::vector<Range> whole_tile_pieces(Range range, Index count, Index tile) {
  const Index tiles = ceil_div(range.size(), tile);
  std::vector<Range> pieces;
  for (Index i = 0; i < std::min(count, tiles); ++i) {
    const Range share = even_share({0, tiles}, std::min(count, tiles), i);
    pieces.push_back(intersect(range, Range{share.begin * tile, share.end * tile}.shifted(range.begin)));
  }
  return pieces;
}

/// Multiplies packed strips of a by one block of b, tile by tile along the rows of c.
void multiply_block(const float* packed_a, const std::vector<Term>& b, const std::vector<Target>& c,
                    Block block, Range depth, Index padded_cols) {
  thread_local Workspace workspace;
  float* packed_b = workspace.reserve((depth.size() + 1) * padded_cols);
  simd::dispatch([&](auto lanes) {
    using T = PackedTile<lanes>;
    pack_b<T::cols>(b, {depth, block.cols}, packed_b, packed_b + depth.size() * padded_cols);
    constexpr Index strip_size = T::rows * packed_a_stride;
    const Index ahead_per_tile = strip_size / (padded_cols / T::cols);
    for (Index i = block.rows.begin; i < block.rows.end; i += T::rows, packed_a += strip_size) {
      const float* next_strip = packed_a + strip_size;
      for (Index j = block.cols.begin; j < block.cols.end; j += T::cols, next_strip += ahead_per_tile) {
        const Block where = intersect(block, {{i, i + T::rows}, {j, j + T::cols}});
        with_constant<T::vectors>(ceil_div(where.cols.size(), lanes), [&](auto vectors) {
          microkernel<decltype(lanes)::value, vectors>(packed_a,
                                                       packed_b + (j - block.cols.begin) * depth.size(),
                                                       depth.size(), c, where, depth.begin == 0, next_strip);
        });
      }
    }
  });
}

void multiply_panel(const std::vector<Term>& a, const std::vector<Term>& b, const std::vector<Target>& c,
                    Range rows, Range depth) {
  const Shape tile = simd::dispatch([](auto lanes) {
    return Shape{PackedTile<lanes>::rows, PackedTile<lanes>::cols};
  });
  const Index n = c[0].view.cols;
  const bool threaded =
      2 * Shape{rows.size(), n}.elements() * static_cast<double>(depth.size()) > least_flops_for_threads;
  const Index threads = threaded ? omp_get_max_threads() : 1;

  // Threads take blocks of columns. Where those are too few to go round, the rows are cut as well.
  const Index fewest_blocks = ceil_div(n, widest_block(depth.size(), tile.cols));
  const Index row_parts = std::max<Index>(1, threads / fewest_blocks);
  const auto row_pieces = whole_tile_pieces(rows, row_parts, tile.rows);
  const auto col_pieces =
      whole_tile_pieces({0, n}, round_up(fewest_blocks, ceil_div(threads, row_parts)), tile.cols);

  thread_local Workspace workspace;
  float* const packed_a = workspace.reserve(round_up(rows.size(), tile.rows) * packed_a_stride);
  const auto strip_at = [&](Index row) { return packed_a + (row - rows.begin) * packed_a_stride; };

#pragma omp parallel if (threaded)
  {
#pragma omp for schedule(static)
    for (Index i = rows.begin; i < rows.end; i += tile.rows) {
      simd::dispatch([&](auto lanes) {
        pack_a(a, {intersect(rows, {i, i + tile.rows}), depth}, PackedTile<lanes>::rows, strip_at(i));
      });
    }
#pragma omp for collapse(2) schedule(dynamic)
    for (std::size_t col = 0; col < col_pieces.size(); ++col) {
      for (std::size_t row = 0; row < row_pieces.size(); ++row) {
        multiply_block(strip_at(row_pieces[row].begin), b, c, {row_pieces[row], col_pieces[col]}, depth,
                       round_up(col_pieces[col].size(), tile.cols));
      }
    }
  }
}

}  // namespace

void packed_product(const std::vector<Term>& a, const std::vector<Term>& b, const std::vector<Target>& c) {
  if (c[0].view.empty()) return;
  for (const Range rows : pieces_of_at_most({0, c[0].view.rows}, tallest_panel)) {
    for (const Range depth : pieces_of_at_most({0, a[0].view.cols}, panel_depth()))
      multiply_panel(a, b, c, rows, depth);
  }
}

}  // namespace kplab::gemm
