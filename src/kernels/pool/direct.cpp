// The definition: one pass over each window, with the rows divided among threads.
#include "kernels/pool/pool.hpp"

namespace kplab::pool {

void direct(ConstFloatView image, const Pooling& pooling, FloatView output) {
  const bool is_max = pooling.operation == Operation::max;
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < output.rows; ++i) {
    for (Index j = 0; j < output.cols; ++j) {
      // A maximum must not start from zero, or from the output: every value may be negative.
      float result = is_max ? -INFINITY : 0;
      for (Index u = 0; u < pooling.window.rows; ++u) {
        for (Index v = 0; v < pooling.window.cols; ++v) {
          const float value = image(i * pooling.stride.rows + u, j * pooling.stride.cols + v);
          result = is_max ? larger(result, value) : result + value;
        }
      }
      output(i, j) = is_max ? result : result / static_cast<float>(pooling.window.elements());
    }
  }
}

}  // namespace kplab::pool
