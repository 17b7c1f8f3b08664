// ELL: every row has the same number of slots, so there are no row starts to read and no loop of changing
// length. Neighbouring rows' slots lie side by side, which is what a GPU's threads want.
#include "core/partition.hpp"
#include "core/simd.hpp"
#include "kernels/spmv/local.hpp"

namespace kplab::spmv {
namespace {

/// Rows whose part of y stays in the nearest cache while every slot adds to it.
constexpr Index tile_rows = 64;

void multiply_tile(const EllView a, View<const double> x, View<double> y, Range tile) {
  std::fill_n(y.row(tile.begin), tile.size() * y.cols, 0.0);
  for (Index slot = 0; slot < a.width; ++slot) {
    const Column* columns = a.columns + slot * a.rows;
    const double* values = a.values + slot * a.rows;
    if (x.cols == 1) {
      for (Index i = tile.begin; i < tile.end; ++i) {
        if (columns[i] != ell_padding) y.data[i] += values[i] * x.data[columns[i]];
      }
      continue;
    }
    for (Index i = tile.begin; i < tile.end; ++i) {
      if (columns[i] != ell_padding) add_multiple(values[i], x.row(columns[i]), y.row(i), y.cols);
    }
  }
}

}  // namespace

void multiply_ell(const EllView& a, View<const double> x, View<double> y) {
  on_threads(a.width * y.size(), [&](Index thread, Index threads) {
    const Range rows = even_share({0, a.rows}, threads, thread);
    simd::dispatch([&](auto /*lanes*/) {
      for (Index i = rows.begin; i < rows.end; i += tile_rows) {
        multiply_tile(a, x, y, {i, std::min(i + tile_rows, rows.end)});
      }
    });
  });
}

}  // namespace kplab::spmv
