// ELL: every row has the same number of slots, so there are no row starts to read and no loop of changing
// length. Neighbouring rows' slots lie side by side, which is what a GPU's threads want.
#include "core/partition.hpp"
#include "core/simd.hpp"
#include "kernels/spmv/local.hpp"

namespace kplab::spmv {
namespace {

/// Rows whose sums stay in registers while every slot adds to them.
constexpr Index strip_rows = 16;

/// For `strip_rows` rows, and an x of one column.
void multiply_full_strip(const EllView a, const double* x, double* y, Index first_row) {
  // Each slot is two streams through memory, more than the processor's own prefetcher can follow.
  const Index ahead = std::min(4 * strip_rows, a.rows - strip_rows - first_row);
  constexpr int second_level_cache = 2;
  double sums[strip_rows] = {};
  for (Index slot = 0; slot < a.width; ++slot) {
    const Column* columns = a.columns + slot * a.rows + first_row;
    const double* values = a.values + slot * a.rows + first_row;
    __builtin_prefetch(columns + ahead, 0, second_level_cache);
    __builtin_prefetch(values + ahead, 0, second_level_cache);
    __builtin_prefetch(values + ahead + strip_rows / 2, 0, second_level_cache);
    for (Index i = 0; i < strip_rows; ++i) {
      if (columns[i] != ell_padding) sums[i] += values[i] * x[columns[i]];
    }
  }
  std::copy_n(sums, strip_rows, y + first_row);
}

void multiply_any_rows(const EllView a, View<const double> x, View<double> y, Range rows) {
  for (Index i = rows.begin; i < rows.end; ++i) {
    std::fill_n(y.row(i), y.cols, 0.0);
    for (Index k = i; k < a.width * a.rows && a.columns[k] != ell_padding; k += a.rows) {
      add_multiple(a.values[k], x.row(a.columns[k]), y.row(i), y.cols);
    }
  }
}

}  // namespace

void multiply_ell(const EllView& a, View<const double> x, View<double> y) {
  on_threads(a.width * y.size(), [&](Index thread, Index threads) {
    Range rows = even_share({0, a.rows}, threads, thread);
    for (; x.cols == 1 && rows.size() >= strip_rows; rows.begin += strip_rows) {
      multiply_full_strip(a, x.data, y.data, rows.begin);
    }
    simd::dispatch([&](auto /*lanes*/) { multiply_any_rows(a, x, y, rows); });
  });
}

}  // namespace kplab::spmv
