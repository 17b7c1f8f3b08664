#pragma once

#include "core/view.hpp"

namespace kplab::cuda {

/// Cross-correlates an image that is already padded. Every view is of a cuda::DeviceMatrix, and none is
/// empty.
void convolve(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView out);

}  // namespace kplab::cuda
