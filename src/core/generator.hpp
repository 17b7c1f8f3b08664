#pragma once

#include <cstdint>
#include <string>

#include "core/view.hpp"

namespace kplab {

/// What `--fill` asked for.
struct Fill {
  enum class Kind { random, positive, constant };
  Kind kind = Kind::random;
  double first = 0;
  double second = 0;

  /// Reads `random`, `positive`, `ones`, `X` or `X,Y`.
  static Fill parse(const std::string& text);
};

enum class Operand { first, second };

/// Makes a generated operand. Each element is a hash of the seed and its position, so any rank can make any
/// part, in any order, and gets the same numbers.
class Generator {
 public:
  /// `cols` is the width of the whole operand.
  Generator(Fill fill, std::uint64_t seed, Operand operand, Index cols);

  /// Writes the part of the operand whose top-left element is (first_row, first_col).
  template <class T>
  void generate(View<T> target, Index first_row = 0, Index first_col = 0) const;

 private:
  Fill::Kind kind_;
  double constant_;
  std::uint64_t key_;
  Index cols_;
};

/// SplitMix64's finaliser: every bit of the result depends on every bit of `x`.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Random word number `counter` of the stream `key`.
constexpr std::uint64_t random_word(std::uint64_t key, std::uint64_t counter) {
  return scramble(key + (counter + 1) * 0x9e3779b97f4a7c15);
}

}  // namespace kplab
