#pragma once

#include "core/view.hpp"

namespace kplab::cuda {

/// Cross-correlates an image that is already padded. Every view is of a cuda::DeviceMatrix, and none is
/// empty.
void convolve(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView out);

/// Its way for a filter of any size. Does nothing, and returns false, if the stride along a row is over 4.
bool try_strips(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView out);

}  // namespace kplab::cuda
