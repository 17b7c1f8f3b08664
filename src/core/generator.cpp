#include "core/generator.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/simd.hpp"
#include "core/text.hpp"

namespace kplab {

Fill Fill::parse(const std::string& text) {
  if (text == "random") return {Kind::random};
  if (text == "positive") return {Kind::positive};
  if (text == "ones") return {Kind::constant, 1, 1};
  const auto words = split(text, ',');
  const auto first = parse_real(words.front());
  const auto second = parse_real(words.back());
  if (words.size() > 2 || !first || !second) {
    throw InputError(
        fmt::format("--fill takes random, positive, ones, a number or two numbers (1,2), not '{}'", text));
  }
  for (const double value : {*first, *second}) {
    if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) {
      throw InputError(fmt::format("--fill {} is too large for float32, which ends at 3.4e38", text));
    }
  }
  return {Kind::constant, *first, *second};
}

Generator::Generator(Fill fill, std::uint64_t seed, Operand operand, Index cols)
    : kind_(fill.kind),
      constant_(operand == Operand::first ? fill.first : fill.second),
      key_(random_word(scramble(seed), static_cast<std::uint64_t>(operand))),
      cols_(cols) {}

template <class T>
void Generator::generate(View<T> target, Index first_row, Index first_col) const {
  if (kind_ == Fill::Kind::constant) return fill(target, static_cast<T>(constant_));

  // Odd multiples of 2^-24 are exact in float32, and are never -1, 0 or 1.
  const int shift = kind_ == Fill::Kind::random ? 39 : 40;
  const std::int32_t offset = kind_ == Fill::Kind::random ? 1 << 24 : 0;
  simd::dispatch([=, key = key_, cols = cols_](auto /*lanes*/) {
    for (Index i = 0; i < target.rows; ++i) {
      const Index start = (first_row + i) * cols + first_col;
#pragma omp simd
      for (Index j = 0; j < target.cols; ++j) {
        const auto odd = static_cast<std::int32_t>(random_word(key, start + j) >> shift) | 1;
        target(i, j) = static_cast<T>(odd - offset) * T{0x1p-24};
      }
    }
  });
}

template void Generator::generate(View<float>, Index, Index) const;
template void Generator::generate(View<double>, Index, Index) const;

}  // namespace kplab
