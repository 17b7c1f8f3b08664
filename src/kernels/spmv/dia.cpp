// DIA: along a diagonal, the values and the entries of x both lie side by side. There are no column numbers
// to read, so an entry costs 8 bytes, and the loop is plain vector arithmetic.
#include "core/partition.hpp"
#include "core/simd.hpp"
#include "kernels/spmv/local.hpp"

namespace kplab::spmv {
namespace {

/// Rows whose part of y stays in the nearest cache while every diagonal adds to it.
constexpr Index tile_rows = 64;

void multiply_tile(const DiaView a, View<const double> x, View<double> y, Range tile) {
  std::fill_n(y.row(tile.begin), tile.size() * y.cols, 0.0);
  for (Index d = 0; d < a.diagonals; ++d) {
    const Index offset = a.offsets[d];
    const double* values = a.values + d * a.rows;
    const Range rows = intersect(tile, {-offset, a.cols - offset});
    if (x.cols == 1) {
#pragma omp simd
      for (Index i = rows.begin; i < rows.end; ++i) {
        const double entry_of_x = x.data[i + offset];
        y.data[i] += values[i] * (is_dia_padding(values[i]) ? 0 : entry_of_x);
      }
      continue;
    }
    for (Index i = rows.begin; i < rows.end; ++i) {
      if (!is_dia_padding(values[i])) add_multiple(values[i], x.row(i + offset), y.row(i), y.cols);
    }
  }
}

}  // namespace

void multiply_dia(const DiaView& a, View<const double> x, View<double> y) {
  on_threads(a.diagonals * y.size(), [&](Index thread, Index threads) {
    const Range rows = even_share({0, a.rows}, threads, thread);
    simd::dispatch([&](auto /*lanes*/) {
      for (Index i = rows.begin; i < rows.end; i += tile_rows) {
        multiply_tile(a, x, y, {i, std::min(i + tile_rows, rows.end)});
      }
    });
  });
}

}  // namespace kplab::spmv
