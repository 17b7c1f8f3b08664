#include "problems/spmv/check.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numeric>

namespace kplab::spmv {
namespace {

template <class Real>
struct Reference {
  Real sum = 0;
  /// Of the terms whose factors are finite.
  Real magnitude = 0;
};

template <class Real>
Reference<Real> recompute(const ProductRows& rows, Index i, Index j) {
  Reference<Real> reference;
  for (Index k = rows.a.row(i).end - 1; k >= rows.a.row(i).begin; --k) {
    const Real a = rows.a.values[k];
    const Real x = rows.x(rows.a.columns[k] - rows.first_of_x, j);
    reference.sum += a * x;
    if (std::isfinite(a) && std::isfinite(x)) reference.magnitude += std::abs(a * x);
  }
  return reference;
}

template <class Real>
double error_of(double computed, const Reference<Real>& reference) {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  // Terms this large overflow in some order of summation.
  if (reference.magnitude > std::numeric_limits<double>::max() && !std::isfinite(computed)) return 0;
  if (std::isnan(reference.sum)) return std::isnan(computed) ? 0 : infinite;
  if (std::isinf(reference.sum)) return computed == reference.sum ? 0 : infinite;
  return std::abs(computed - reference.sum) / (reference.magnitude + std::numeric_limits<double>::min());
}

}  // namespace

double error_limit(Index longest_row) {
  // The reference is in float64 too, so both sums may round at every term.
  return double_limit(2 * longest_row);
}

void check_rows(const ProductRows& rows, Verdict& verdict) {
  for (Index i = 0; i < rows.y.rows; ++i) {
    for (Index j = 0; j < rows.y.cols; ++j) {
      const auto judge = [&](const auto& reference) {
        if (!verdict.is_first_failure(error_of(rows.y(i, j), reference))) return;
        verdict.failure =
            wrong_element(rows.first_row + i, j, rows.made_by_rank, rows.y(i, j), reference.sum);
      };
      // No sum of products of doubles overflows long double, but that is slow, above all on Arm.
      const Reference<double> reference = recompute<double>(rows, i, j);
      std::isinf(reference.magnitude) ? judge(recompute<long double>(rows, i, j)) : judge(reference);
    }
  }
}

void report_changed_input(int rank, Verdict& verdict) {
  verdict.failure =
      fmt::format("the kernel changed its input, A or x, on rank {}; it may write only y", rank);
}

double sum_of(View<const double> y) {
  return static_cast<double>(std::accumulate(y.data, y.data + y.size(), 0.0L));
}

}  // namespace kplab::spmv
