// Adds in 64-bit vector lanes, in runs too short to overflow them, and carries each run into a big integer.
#include <algorithm>
#include <limits>

#include "core/simd.hpp"
#include "kernels/integer/arithmetic.hpp"

namespace kplab::integer {
namespace {

constexpr Index run_length = Index{1} << 22;
static_assert(largest_summand <= std::numeric_limits<Index>::max() / run_length);

Index run_sum(Range run) {
  return simd::dispatch([run](auto /*lanes*/) {
    Index sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index number = run.begin; number < run.end; ++number) sum += number;
    return sum;
  });
}

}  // namespace

mpz_class range_sum(Range numbers) {
  mpz_class total = 0;
#pragma omp parallel if (numbers.size() > run_length)
  {
    mpz_class mine = 0;
#pragma omp for schedule(static) nowait
    for (Index first = numbers.begin; first < numbers.end; first += run_length) {
      mine += run_sum({first, std::min(first + run_length, numbers.end)});
    }
#pragma omp critical
    total += mine;
  }
  return total;
}

}  // namespace kplab::integer
