// Vector registers. No one arrangement of the loops suits every shape, so this file chooses among four:
//
//     packed.cpp         all three sides are long: copy a and b, so that every load finds them in a cache
//     in_place.cpp       a small product, or a short side: the copies would cost more than they save
//     dot_products.cpp   c has too few columns to fill a vector
//     row_sums.cpp       a has one or two rows, or very few columns
#include "core/simd.hpp"

#include <omp.h>

#include "core/caches.hpp"
#include "core/partition.hpp"
#include "kernels/gemm/gemm.hpp"
#include "kernels/gemm/packed.hpp"
#include "kernels/gemm/shapes.hpp"

namespace kplab::gemm {
namespace {

bool repays_packing(Index m, Index n, Index k) {
  return std::min({m, n, k}) > 128 && Shape{m, n}.elements() * static_cast<double>(k) > 400.0 * 400 * 400;
}

/// A c that is larger than the caches is written faster by tiles, several rows at a time.
bool suits_row_sums(Index m, Index n, Index k) {
  // Without AVX-512, a tile of two rows has too few sums to keep the core busy.
  const bool few_rows = simd::active_level() == simd::Level::avx512 ? m == 1 && n > 512 : m <= 2 && n > 64;
  return few_rows || (k <= 4 && n >= 128 && m * n <= (1 << 21));
}

/// How many of c's last columns to make as dot products. Costs are in vector operations for a row of c.
Index cols_for_dot_products(Index m, Index n, Index k) {
  const Index lanes = simd::dispatch([](auto count) { return Index{count}; });
  const Index adding_the_lanes = 8;
  const Index dot_cost = ceil_div(k, lanes) + adding_the_lanes;
  // Transposing b must be a small part of the work. A tile of one vector runs at about two thirds of the
  // speed.
  const auto suits = [&](Index cols) { return cols <= most_shuffled_cols || m >= 8 * cols; };
  if (n < 2 * lanes && suits(n) && n * dot_cost < (n <= lanes ? k * 3 / 2 : k * 2)) return n;

  // A few columns past the last whole vector, if reading a a second time costs little.
  const Index left_over = n % lanes;
  const bool a_is_in_cache = m * k <= floats_in(caches().second_level_bytes) / 2;
  return a_is_in_cache && m >= 8 * left_over && left_over * dot_cost * 3 / 2 < k ? left_over : 0;
}

void unpacked_product(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  if (c.empty()) return;
  if (suits_row_sums(c.rows, c.cols, a.cols)) return row_sums(a, b, c, update);
  const Range tiles{0, c.cols - cols_for_dot_products(c.rows, c.cols, a.cols)};
  const Range dots{tiles.end, c.cols};
  if (!tiles.empty()) in_place(a, b.col_band(tiles), c.col_band(tiles), update);
  if (!dots.empty()) dot_products(a, b.col_band(dots), c.col_band(dots), update);
}

/// A thread's band along c's longer side. Its ends are at whole cache lines.
Block band_of(Shape c, Index threads, Index thread) {
  const bool wide = c.cols > c.rows;
  const Index length = wide ? c.cols : c.rows;
  const Index unit = wide ? floats_per_cache_line : 2;
  const Range units = even_share({0, ceil_div(length, unit)}, threads, thread);
  const Range band = intersect(Range{0, length}, {units.begin * unit, units.end * unit});
  return wide ? Block{{0, c.rows}, band} : Block{band, {0, c.cols}};
}

}  // namespace

void simd(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  if (a.cols == 0) {  // Strassen's method may leave no terms over.
    if (update == Update::overwrite) fill(c, 0.0F);
    return;
  }
  if (repays_packing(c.rows, c.cols, a.cols)) return packed_product({{a}}, {{b}}, {{c, 1, update}});

  const double flops = 2 * c.shape().elements() * static_cast<double>(a.cols);
  if (flops <= least_flops_for_threads || omp_get_max_threads() == 1)
    return unpacked_product(a, b, c, update);
#pragma omp parallel
  {
    const Block mine = band_of(c.shape(), omp_get_num_threads(), omp_get_thread_num());
    unpacked_product(a.row_band(mine.rows), b.col_band(mine.cols), c.block(mine), update);
  }
}

}  // namespace kplab::gemm
