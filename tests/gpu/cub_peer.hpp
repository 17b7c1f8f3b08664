#pragma once

#include <cstddef>

#include "core/index.hpp"

namespace kplab::bench {

/// CUB's sum of squares, in float. With no work space, it only says how much it needs.
void cub_sumsq(void* work_space, std::size_t& work_bytes, const float* a, Index n, float* sum);

}  // namespace kplab::bench
