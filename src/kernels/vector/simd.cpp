// Keeps a running sum in every lane of several registers, so that no addition waits for another and memory
// sets the pace. A core fetches faster from several places at once, so it walks four stretches side by side.
#include "core/simd.hpp"

#include <omp.h>

#include <numeric>
#include <vector>

#include "core/partition.hpp"
#include "kernels/vector/local.hpp"

namespace kplab::vector {
namespace {

constexpr int stretches = 4;
/// Below this, waking the other threads takes longer than the work.
constexpr Index least_for_threads = 1 << 15;

template <class Term>
double sum_terms(Range range, Term term) {
  return simd::dispatch([=](auto lanes) {
    constexpr int width = decltype(lanes)::value;
    const Index length = range.size() / (stretches * width) * width;
    double sums[stretches][width] = {};
    for (Index i = range.begin; i < range.begin + length; i += width) {
#pragma GCC unroll 4
      for (int stretch = 0; stretch < stretches; ++stretch) {
#pragma omp simd
        for (int lane = 0; lane < width; ++lane) sums[stretch][lane] += term(i + stretch * length + lane);
      }
    }
    double total = 0;
    for (Index i = range.begin + stretches * length; i < range.end; ++i) total += term(i);
    for (const auto& stretch : sums) total = std::accumulate(stretch, stretch + width, total);
    return total;
  });
}

/// The threads' sums are added in a fixed order, so that a repeated run gives the same bits.
template <class Term>
double sum_on_threads(Index n, Term term) {
  const int parts = n < least_for_threads ? 1 : omp_get_max_threads();
  std::vector<double> sums(parts);
#pragma omp parallel for if (parts > 1)
  for (int part = 0; part < parts; ++part) sums[part] = sum_terms(even_share({0, n}, parts, part), term);
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

double vectorised(Operation operation, Operands operands) {
  const float* a = operands.a;
  const float* b = operands.b;
  float* c = operands.c;
  const Index n = operands.n;
  if (operation == Operation::dot) return sum_on_threads(n, [=](Index i) { return double{a[i]} * b[i]; });
  if (operation == Operation::sumsq) return sum_on_threads(n, [=](Index i) { return double{a[i]} * a[i]; });
  return sum_on_threads(n, [=](Index i) { return double{c[i] = a[i] + b[i]}; });
}

}  // namespace kplab::vector
