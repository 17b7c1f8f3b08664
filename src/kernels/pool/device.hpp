// Pooling on the GPU. Both views are of a cuda::DeviceMatrix, and neither is empty.
#pragma once

#include "core/view.hpp"

namespace kplab::cuda {

void pool_max(ConstFloatView image, Shape window, Shape stride, FloatView out);
void pool_average(ConstFloatView image, Shape window, Shape stride, FloatView out);

}  // namespace kplab::cuda
