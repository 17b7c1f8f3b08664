// The definition: one sum for each output element, with the rows divided among threads.
#include "kernels/conv/conv.hpp"

namespace kplab::conv {

void direct(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output) {
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < output.rows; ++i) {
    for (Index j = 0; j < output.cols; ++j) {
      float sum = 0;
      for (Index u = 0; u < filter.rows; ++u) {
        for (Index v = 0; v < filter.cols; ++v)
          sum += filter(u, v) * image(i * stride.rows + u, j * stride.cols + v);
      }
      output(i, j) = sum;
    }
  }
}

}  // namespace kplab::conv
