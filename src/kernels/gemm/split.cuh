// What cuda-split's two ways to multiply share: the scales, and how a result leaves them.
#pragma once

#include "cuda/kernel.cuh"
#include "kernels/gemm/device.hpp"

namespace kplab::cuda {

/// Scaling brings a line's largest element into [2^14, 2^15), just under fp16's greatest value.
constexpr int top_exponent = 14;
constexpr float low_scale = 0x1p11f;
/// A scaled element below this meets fp16's subnormals, which costs up to 2^-19 in each term that it is in...
constexpr float least_exact = 0x1p-13f;
/// ...and that is under 1/32 of the check's allowance for a term, once the scaled result is this large.
constexpr float least_trusted = 0x1p10f;

/// Zeros pad k to a multiple of this, so that every part starts on a cache line.
constexpr Index term_alignment = 64;

/// A thread of the passes over B and C takes four columns of this many rows.
constexpr int strip_rows = 8;

/// A and B after the splitting.
struct SplitFactors {
  View<const HalfBits> a_high, a_low, b_high, b_low;
};

struct Scales {
  const SplitGemm::Line* rows;
  const SplitGemm::Line* cols;
  SplitGemm::Doubts* doubts;
};

__device__ inline int scale_exponent(float largest) {
  return largest == 0 || isinf(largest) ? 0 : top_exponent - ilogbf(largest);
}

/// Undoes the scaling of one thread's strip, stores it at `corner`, and reports what cannot be trusted.
__device__ inline void store_unscaled(Quad (&x)[strip_rows], FloatView c, Place corner, Scales scales) {
  if (corner.col >= c.cols) return;
  SplitGemm::Line rows[strip_rows];
  SplitGemm::Line cols[4];
  for (int i = 0; i < strip_rows; ++i) rows[i] = scales.rows[min(corner.row + i, c.rows - 1)];
  for (int e = 0; e < 4; ++e) cols[e] = scales.cols[corner.col + e];

  bool wide_range = false;
  bool not_finite = false;
#pragma unroll
  for (int i = 0; i < strip_rows; ++i) {
    if (corner.row + i >= c.rows) break;
    for (int e = 0; e < 4; ++e) {
      const bool lossy = rows[i].lossy || cols[e].lossy;
      const bool exactly_zero = rows[i].largest == 0 || cols[e].largest == 0;
      wide_range |= lossy && !exactly_zero && fabsf(x[i][e]) < least_trusted;
      not_finite |= isinf(rows[i].largest) || isinf(cols[e].largest);
      x[i][e] = ldexpf(x[i][e], -scale_exponent(rows[i].largest) - scale_exponent(cols[e].largest));
    }
    quad(at(c, corner.row + i, corner.col)) = x[i];
  }
  if (wide_range) scales.doubts->wide_range = true;
  if (not_finite) scales.doubts->not_finite = true;
}

/// Whether this card can run multiply_fused, and the product is small enough for that to be the faster way.
bool prefers_fused(Shape c, Index terms);
/// The three products and the unscaling, in one launch.
void multiply_fused(const SplitFactors& factors, FloatView c, Scales scales);

}  // namespace kplab::cuda
