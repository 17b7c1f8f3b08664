// What the Arm loops of gemm and conv share. NEON can multiply a vector by any one lane of another, so one
// load brings four factors.
#pragma once

#include "core/simd.hpp"

#ifdef __aarch64__
namespace kplab {

using NeonVector = simd::Vector<float, 4>;

/// sum + x * factors[lane]. Left to itself, GCC first copies the lane to another register, and moves all
/// loads to the top of the loop. It moves nothing past `asm volatile`.
inline NeonVector multiply_add(NeonVector sum, NeonVector x, NeonVector factors, int lane) {
  if (lane == 0) asm volatile("fmla %0.4s, %1.4s, %2.s[0]" : "+w"(sum) : "w"(x), "w"(factors));
  if (lane == 1) asm volatile("fmla %0.4s, %1.4s, %2.s[1]" : "+w"(sum) : "w"(x), "w"(factors));
  if (lane == 2) asm volatile("fmla %0.4s, %1.4s, %2.s[2]" : "+w"(sum) : "w"(x), "w"(factors));
  if (lane == 3) asm volatile("fmla %0.4s, %1.4s, %2.s[3]" : "+w"(sum) : "w"(x), "w"(factors));
  return sum;
}

}  // namespace kplab
#endif
