// The local vector kernels. Elements are float32, but every sum is a double: a float32 sum of ones stops
// growing at 2^24, and the product of two floats is exact in a double.
#pragma once

#include "core/index.hpp"

namespace kplab::vector {

enum class Operation { vecadd, dot, sumsq };

/// `n` adjacent elements of each vector. `b` is null for sumsq; `c` is null except for vecadd.
struct Operands {
  const float* a;
  const float* b;
  float* c;
  Index n;

  Operands part(Range range) const {
    const auto from = [&](auto* vector) { return vector == nullptr ? vector : vector + range.begin; };
    return {from(a), from(b), from(c), range.size()};
  }
};

// Each returns the sum of the terms: a[i] * b[i], a[i]^2, or for vecadd the c[i] = a[i] + b[i] that it
// writes.
double serial(Operation operation, Operands operands);
double vectorised(Operation operation, Operands operands);

}  // namespace kplab::vector
