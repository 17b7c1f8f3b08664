// Local kernels for 2-D pooling: each output is the largest value, or the mean, of one window of the image.
#pragma once

#include <cmath>

#include "core/view.hpp"

namespace kplab::pool {

enum class Operation { max, avg };

struct Pooling {
  Shape window;
  Shape stride;
  Operation operation = Operation::max;
};

/// The larger value, or NaN if either is NaN. std::max would keep or drop a NaN depending on its side.
inline float larger(float a, float b) {
  return a > b || std::isnan(a) ? a : b;
}

void direct(ConstFloatView image, const Pooling& pooling, FloatView output);
void simd(ConstFloatView image, const Pooling& pooling, FloatView output);

}  // namespace kplab::pool
