// Cache tiles. The plain loops fetch all of b from memory again for every row of c. Here a tile of b is
// fetched once, stays in the cache, and serves many rows.
#include "kernels/gemm/gemm.hpp"

namespace kplab::gemm {
namespace {

constexpr Index tile_rows = 128;
// A tile of b is 256 kB, which fits in the second-level cache.
constexpr Index tile_depth = 128;
constexpr Index tile_cols = 512;

Range tile(Index begin, Index size, Index limit) {
  return {begin, std::min(begin + size, limit)};
}

}  // namespace

void blocked(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (Index i = 0; i < c.rows; i += tile_rows) {
    for (Index j = 0; j < c.cols; j += tile_cols) {
      const Range rows = tile(i, tile_rows, c.rows);
      const Range cols = tile(j, tile_cols, c.cols);
      for (Index k = 0; k < a.cols; k += tile_depth) {
        const Range depth = tile(k, tile_depth, a.cols);
        serial(a.block({rows, depth}), b.block({depth, cols}), c.block({rows, cols}),
               k == 0 ? update : Update::accumulate);
      }
    }
  }
}

}  // namespace kplab::gemm
