// CSR: each row is a short dot product, which fetches its entries of x by column number. It suits any matrix,
// and reads 12 bytes an entry. Threads take equal numbers of entries, not of rows.
#include "core/simd.hpp"
#include "kernels/spmv/local.hpp"

namespace kplab::spmv {
namespace {

/// How far ahead to ask for entries: the processor's own prefetcher stops at each page.
constexpr Index prefetch_entries = 256;

void rows_times_vector(const CsrView a, const double* x, double* y, Range rows) {
  Index k = a.row_starts[rows.begin];
  for (Index i = rows.begin; i < rows.end; ++i) {
    const Index end = a.row_starts[i + 1];
    const Index ahead = std::min(k + prefetch_entries, a.row_starts[a.rows]);
    __builtin_prefetch(a.values + ahead);
    __builtin_prefetch(a.columns + ahead);
    // Two sums, so that an addition need not wait for the one before.
    double even = 0;
    double odd = 0;
    for (; k + 1 < end; k += 2) {
      even += a.values[k] * x[a.columns[k]];
      odd += a.values[k + 1] * x[a.columns[k + 1]];
    }
    if (k < end) even += a.values[k] * x[a.columns[k]];
    k = end;
    y[i] = even + odd;
  }
}

void rows_times_matrix(const CsrView a, View<const double> x, View<double> y, Range rows) {
  for (Index i = rows.begin; i < rows.end; ++i) {
    std::fill_n(y.row(i), y.cols, 0.0);
    for (Index k = a.row(i).begin; k < a.row(i).end; ++k) {
      add_multiple(a.values[k], x.row(a.columns[k]), y.row(i), y.cols);
    }
  }
}

Index first_row_of(const CsrView& a, Index thread, Index threads) {
  if (thread == threads) return a.rows;
  const Index first_entry = a.row_starts[0] + a.entries() * thread / threads;
  return std::lower_bound(a.row_starts, a.row_starts + a.rows, first_entry) - a.row_starts;
}

}  // namespace

void multiply_csr(const CsrView& a, View<const double> x, View<double> y) {
  on_threads(a.entries() * x.cols, [&](Index thread, Index threads) {
    const Range rows{first_row_of(a, thread, threads), first_row_of(a, thread + 1, threads)};
    if (x.cols == 1) return rows_times_vector(a, x.data, y.data, rows);
    simd::dispatch([&](auto /*lanes*/) { rows_times_matrix(a, x, y, rows); });
  });
}

}  // namespace kplab::spmv
