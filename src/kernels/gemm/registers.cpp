// A register tile. Even when b is in the cache, the plain loops load b, load c and store c for every
// multiply-add. Here the sums of a small tile of c stay in registers while k runs, so 4 values of a and 8 of
// b feed 32 multiply-adds. It is plain C++: the compiler unrolls the loops of fixed length and vectorises
// them.
//
//                     b(k, j ... j+7)
//       a(i,   k)     s s s s s s s s
//       a(i+1, k)     s s s s s s s s      each s += its row's a * its column's b
//       a(i+2, k)     s s s s s s s s
//       a(i+3, k)     s s s s s s s s
//
// Each step of k still jumps a whole row ahead in b. packed.cpp packs b to remove those jumps.
#include "kernels/gemm/gemm.hpp"

namespace kplab::gemm {
namespace {

// The sums fill 8 registers of 4 floats. Every CPU has 16 or more, which leaves some for a and b.
constexpr Index tile_rows = 4;
constexpr Index tile_cols = 8;
// The cache tiles of blocked.cpp, around the register tiles.
constexpr Index cache_tile = 128;

Range tile(Index begin, Index size, Index limit) {
  return {begin, std::min(begin + size, limit)};
}

/// c += a b, where c is exactly one register tile.
void add_register_tile(ConstFloatView a, ConstFloatView b, FloatView c) {
  float sums[tile_rows][tile_cols] = {};
  for (Index k = 0; k < a.cols; ++k) {
    for (Index i = 0; i < tile_rows; ++i) {
#pragma omp simd
      for (Index j = 0; j < tile_cols; ++j) sums[i][j] += a(i, k) * b(k, j);
    }
  }
  for (Index i = 0; i < tile_rows; ++i) {
    for (Index j = 0; j < tile_cols; ++j) c(i, j) += sums[i][j];
  }
}

/// c += a b, where all three fit in the cache.
void add_cache_tile(ConstFloatView a, ConstFloatView b, FloatView c) {
  for (Index i = 0; i < c.rows; i += tile_rows) {
    for (Index j = 0; j < c.cols; j += tile_cols) {
      const Range rows = tile(i, tile_rows, c.rows);
      const Range cols = tile(j, tile_cols, c.cols);
      if (rows.size() == tile_rows && cols.size() == tile_cols) {
        add_register_tile(a.row_band(rows), b.col_band(cols), c.block({rows, cols}));
      } else {  // A smaller tile, at an edge.
        serial(a.row_band(rows), b.col_band(cols), c.block({rows, cols}), Update::accumulate);
      }
    }
  }
}

}  // namespace

void registers(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (Index i = 0; i < c.rows; i += cache_tile) {
    for (Index j = 0; j < c.cols; j += cache_tile) {
      const Range rows = tile(i, cache_tile, c.rows);
      const Range cols = tile(j, cache_tile, c.cols);
      if (update == Update::overwrite) fill(c.block({rows, cols}), 0.0F);
      for (Index k = 0; k < a.cols; k += cache_tile) {
        const Range depth = tile(k, cache_tile, a.cols);
        add_cache_tile(a.block({rows, depth}), b.block({depth, cols}), c.block({rows, cols}));
      }
    }
  }
}

}  // namespace kplab::gemm
