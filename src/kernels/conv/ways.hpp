// The two ways of `simd`, for one thread. If `streamed`, the result is written past the cache.
#pragma once

#include "core/view.hpp"

namespace kplab::conv {

constexpr int few_taps = 9;

/// For a stride of 1 or 2, a filter of at most `few_taps` entries, and rows of at least a cache line.
void by_few_taps(ConstFloatView image, ConstFloatView filter, Index stride, FloatView output, bool streamed);
void by_tiles(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output, bool streamed);

}  // namespace kplab::conv
