// DIA: along a diagonal, the values and the entries of x both lie side by side. There are no column numbers
// to read, so an entry costs 8 bytes, and the loop is plain vector arithmetic.
#include "core/partition.hpp"
#include "core/simd.hpp"
#include "kernels/spmv/local.hpp"

namespace kplab::spmv {
namespace {

/// Rows whose sums stay in registers while every diagonal adds to them.
constexpr Index strip_rows = 32;

/// The processor's own prefetcher stops at each page of each array; asking ahead keeps them all flowing.
[[gnu::always_inline]] inline void prefetch_strip(const double* start) {
  constexpr Index doubles_per_cache_line = 8;
  constexpr int second_level_cache = 2;
  for (Index i = 0; i < strip_rows; i += doubles_per_cache_line)
    __builtin_prefetch(start + i, 0, second_level_cache);
}

/// For a strip that every diagonal crosses from top to bottom, and an x of one column.
void multiply_full_strip(const DiaView a, const double* x, double* y, Index first_row) {
  const Index last_offset = a.offsets[a.diagonals - 1];
  const Index row_ahead =
      std::min(first_row + 5 * strip_rows, std::min(a.rows, a.cols - last_offset) - strip_rows);
  prefetch_strip(x + (row_ahead + last_offset));
  prefetch_strip(y + row_ahead);
  double sums[strip_rows] = {};
  for (Index d = 0; d < a.diagonals; ++d) {
    prefetch_strip(a.values + d * a.rows + row_ahead);
    const double* values = a.values + d * a.rows + first_row;
    const double* x_part = x + (first_row + a.offsets[d]);
#pragma omp simd
    for (Index i = 0; i < strip_rows; ++i) {
      const double entry_of_x = x_part[i];
      sums[i] += values[i] * (is_dia_padding(values[i]) ? 0 : entry_of_x);
    }
  }
  std::copy_n(sums, strip_rows, y + first_row);
}

void multiply_any_strip(const DiaView a, View<const double> x, View<double> y, Range strip) {
  std::fill_n(y.row(strip.begin), strip.size() * y.cols, 0.0);
  for (Index d = 0; d < a.diagonals; ++d) {
    const Index offset = a.offsets[d];
    const double* values = a.values + d * a.rows;
    const Range rows = intersect(strip, {-offset, a.cols - offset});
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
  const Range crossed_by_all =
      a.diagonals == 0 ? Range{} : Range{-a.offsets[0], a.cols - a.offsets[a.diagonals - 1]};
  on_threads(a.diagonals * y.size(), [&](Index thread, Index threads) {
    const Range rows = even_share({0, a.rows}, threads, thread);
    simd::dispatch([&](auto /*lanes*/) {
      for (Index i = rows.begin; i < rows.end; i += strip_rows) {
        const Range strip = intersect(rows, {i, i + strip_rows});
        if (x.cols == 1 && intersect(strip, crossed_by_all).size() == strip_rows) {
          multiply_full_strip(a, x.data, y.data, i);
        } else {
          multiply_any_strip(a, x, y, strip);
        }
      }
    });
  });
}

}  // namespace kplab::spmv
