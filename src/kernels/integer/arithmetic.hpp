// One rank's part of an exact sum or product. Both use every OpenMP thread.
#pragma once

#include <gmpxx.h>

#include "core/index.hpp"

namespace kplab::integer {

/// Adding more would take the boards many minutes.
constexpr Index largest_summand = 1'000'000'000'000;
/// Its factorial has 8.6 billion digits.
constexpr Index largest_factor = 1'000'000'000;

/// The sum of `numbers`, which lie between 1 and `largest_summand`.
mpz_class range_sum(Range numbers);

/// The product of `numbers`, which lie between 1 and `largest_factor`.
mpz_class range_product(Range numbers);

}  // namespace kplab::integer
