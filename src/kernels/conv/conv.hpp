// Local kernels for 2-D cross-correlation: output(i, j) is the sum of filter(u, v) times
// image(i * stride.rows + u, j * stride.cols + v). The image is already padded.
#pragma once

#include "core/view.hpp"

namespace kplab::conv {

void direct(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output);
void im2col(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output);
void simd(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output);

}  // namespace kplab::conv
