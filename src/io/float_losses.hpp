#pragma once

#include <cmath>
#include <string>

#include "core/index.hpp"
#include "core/sink.hpp"

namespace kplab::io {

/// The roundings to float32 that would surprise: a value that becomes 0, and an integer that changes.
class FloatLosses {
 public:
  void see(double value) {
    const auto rounded = static_cast<float>(value);
    if (rounded == 0 && value != 0) vanished_.add(value);
    // Past the largest integer type, a number is whole only for want of digits.
    const double size = std::abs(value);
    if (size > 0x1p24 && size <= 0x1p64 && rounded != value && value == std::floor(value))
      changed_.add(value);
  }

  /// `source` is a file or an option.
  void note(const std::string& source, Sink& sink) const;

 private:
  struct Tally {
    Index count = 0;
    double first = 0;

    void add(double value) {
      if (count++ == 0) first = value;
    }
  };
  Tally vanished_;
  Tally changed_;
};

}  // namespace kplab::io
