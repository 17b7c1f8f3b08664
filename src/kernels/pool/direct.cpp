// The definition: one pass over each window, with the rows divided among threads.
#include "kernels/pool/pool.hpp"

namespace kplab::pool {
namespace {

float maximum_of(ConstFloatView window) {
  // It must not start from zero, or from the output: every value may be negative.
  float largest = -INFINITY;
  for (Index u = 0; u < window.rows; ++u) {
    for (Index v = 0; v < window.cols; ++v) largest = larger(largest, window(u, v));
  }
  return largest;
}

float average_of(ConstFloatView window) {
  // A float sum can overflow although the mean cannot, and a long one loses its digits: 2^24 + 1 gives 2^24.
  double sum = 0;
  for (Index u = 0; u < window.rows; ++u) {
    for (Index v = 0; v < window.cols; ++v) sum += window(u, v);
  }
  return static_cast<float>(sum / window.shape().elements());
}

}  // namespace

void direct(ConstFloatView image, const Pooling& pooling, FloatView output) {
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < output.rows; ++i) {
    for (Index j = 0; j < output.cols; ++j) {
      const ConstFloatView window{&image(i * pooling.stride.rows, j * pooling.stride.cols),
                                  pooling.window.rows, pooling.window.cols, image.stride};
      output(i, j) = pooling.operation == Operation::max ? maximum_of(window) : average_of(window);
    }
  }
}

}  // namespace kplab::pool
