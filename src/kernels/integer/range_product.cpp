// Two ideas make a long product fast. Big numbers multiply best when they are of equal length, so factors
// meet in a tree. And most factors repeat, so we count how often each prime occurs and raise all primes to
// their powers together, by squaring: 10! = 2^8 * 3^4 * 5^2 * 7 = ((3)^2 * 5)^2 * 7, shifted by 8 bits.
#include <limits>
#include <span>
#include <vector>

#include "kernels/integer/arithmetic.hpp"

namespace kplab::integer {
namespace {

using Word = unsigned long;  // what GMP multiplies by

/// Fewer words than this are not worth a task of their own.
constexpr std::size_t words_per_task = 1024;

/// The sieve of Eratosthenes.
template <class Visit>
void for_each_odd_prime_below(Index end, const Visit& visit) {
  std::vector<char> composite(end / 2 + 1);
  for (Index number = 3; number < end; number += 2) {
    if (composite[number / 2] != 0) continue;
    visit(number);
    for (Index multiple = number * number; multiple < end; multiple += 2 * number)
      composite[multiple / 2] = 1;
  }
}

/// Legendre's formula: each multiple of p gives one factor p, each multiple of p^2 another, and so on.
Index exponent_of(Index prime, Range numbers) {
  Index exponent = 0;
  for (Index power = prime; power < numbers.end; power *= prime) {
    exponent += (numbers.end - 1) / power - (numbers.begin - 1) / power;
  }
  return exponent;
}

void append_factor(std::vector<Word>& words, Word factor) {
  if (!words.empty() && words.back() <= std::numeric_limits<Word>::max() / factor) {
    words.back() *= factor;
  } else {
    words.push_back(factor);
  }
}

mpz_class tree_product(std::span<const Word> words) {
  constexpr std::size_t leaf_words = 16;
  mpz_class left = 1;
  if (words.size() <= leaf_words) {
    for (const Word word : words) left *= word;
    return left;
  }
  const std::size_t half = words.size() / 2;
  if (half < words_per_task) return tree_product(words.first(half)) * tree_product(words.subspan(half));
#pragma omp task shared(left)
  left = tree_product(words.first(half));
  const mpz_class right = tree_product(words.subspan(half));
#pragma omp taskwait
  return left * right;
}

}  // namespace

mpz_class range_product(Range numbers) {
  if (numbers.empty()) return 1;

  // Group k holds the primes whose exponent has bit k set.
  std::vector<std::vector<Word>> groups;
  for_each_odd_prime_below(numbers.end, [&](Index prime) {
    const Index exponent = exponent_of(prime, numbers);
    for (std::size_t bit = 0; exponent >> bit != 0; ++bit) {
      if (bit == groups.size()) groups.emplace_back();
      if ((exponent >> bit) % 2 == 1) append_factor(groups[bit], prime);
    }
  });

  // While one thread squares what there is so far, the others multiply the next group.
  mpz_class product = 1;
#pragma omp parallel if (!groups.empty() && groups.front().size() > words_per_task)
#pragma omp single
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    mpz_class factors;
#pragma omp task shared(factors)
    factors = tree_product(*group);
    product *= product;
#pragma omp taskwait
    product *= factors;
  }
  product <<= exponent_of(2, numbers);
  return product;
}

}  // namespace kplab::integer
