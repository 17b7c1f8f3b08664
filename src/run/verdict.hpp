#pragma once

#include <string>

#include "core/index.hpp"

namespace kplab {

/// What a check found. `error` is the largest |computed - exact| / magnitude, where the magnitude is the sum
/// of the absolute values of that element's terms.
struct Verdict {
  double limit = 0;
  double error = 0;
  double error_sum = 0;
  double compared = 0;
  /// Empty if the result is right. Otherwise it names the first wrong place and the rank that made it.
  std::string failure{};

  bool passed() const { return failure.empty(); }

  /// Counts one element's error. Returns true if it is the first over the limit: the caller then sets
  /// `failure`.
  bool is_first_failure(double element_error);
  /// Adds another part's findings. The earlier failure is kept.
  void merge(const Verdict& other);
};

/// The error that a right sum of `terms` products may have in that precision, in any order.
double float_limit(Index terms);
double double_limit(Index terms);

/// The error of a float32 result against its value in double. A NaN or Inf that the input implies has none;
/// any other has an infinite one.
double float_error(float computed, double exact, double magnitude);

/// "element (3, 5), made by rank 1, is 2.5 but should be 1.5"
std::string wrong_element(Index row, Index col, int rank, double computed, double exact);

}  // namespace kplab
