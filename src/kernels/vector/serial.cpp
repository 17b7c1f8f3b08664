// The definition, on one thread. Each addition must wait for the one before, so the core is mostly idle.
#include "kernels/vector/local.hpp"

namespace kplab::vector {

double serial(Operation operation, Operands operands) {
  const auto [a, b, c, n] = operands;
  double sum = 0;
  if (operation == Operation::vecadd) {
    for (Index i = 0; i < n; ++i) {
      c[i] = a[i] + b[i];
      sum += c[i];
    }
  } else {
    const float* other = operation == Operation::dot ? b : a;
    for (Index i = 0; i < n; ++i) sum += double{a[i]} * other[i];
  }
  return sum;
}

}  // namespace kplab::vector
