// gemm on the GPU. Every view is of a cuda::DeviceMatrix, no size is zero, and c = a b is overwritten.
#pragma once

#include "cuda/cublas.hpp"
#include "cuda/memory.hpp"

namespace kplab::cuda {

void gemm_naive(ConstFloatView a, ConstFloatView b, FloatView c, int threads_per_block);
void gemm_tiled(ConstFloatView a, ConstFloatView b, FloatView c);
void gemm_registers(ConstFloatView a, ConstFloatView b, FloatView c);

/// fp32 accuracy from fp16 tensor cores. It keeps its work space from one product to the next.
class SplitGemm {
 public:
  /// Whether the tensor cores' product stood, or why plain fp32 made it instead.
  enum class Outcome { split, few_terms, wide_range, not_finite };

  /// With fewer terms, the error of splitting would use up too much of what fp32 arithmetic is allowed.
  static constexpr Index least_terms = 256;

  Outcome operator()(ConstFloatView a, ConstFloatView b, FloatView c);

  /// What is known of one row of a or one column of b.
  struct Line {
    float largest;
    /// Set if an element is too far below the largest for fp16 to hold all its bits.
    int lossy;
  };

 private:
  Outcome try_split(ConstFloatView a, ConstFloatView b, FloatView c);

  Cublas cublas_;
  DeviceMatrix<HalfBits> a_parts_;
  DeviceMatrix<HalfBits> b_parts_;
  DeviceMatrix<Line> lines_;
  DeviceMatrix<Outcome> outcome_;
};

}  // namespace kplab::cuda
