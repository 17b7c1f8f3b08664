// gemm on the GPU. Every view is of a cuda::DeviceMatrix, no size is zero, and c = a b is overwritten.
#pragma once

#include "cuda/cublas.hpp"
#include "cuda/memory.hpp"
#include "cuda/pinned.hpp"
#include "watch/timeline.hpp"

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

  /// The whole product, in plain fp32 if it cannot be split.
  Outcome operator()(ConstFloatView a, ConstFloatView b, FloatView c);

  // The same in steps, for an A that arrives in bands. B needs at least `least_terms` rows.
  void start(ConstFloatView b);
  void multiply(ConstFloatView a, FloatView c);
  /// Waits for the bands. Unless it returns `split`, they cannot be trusted.
  Outcome finish();

  /// What is known of one row of a or one column of b.
  struct Line {
    float largest;
    /// Set if an element is too far below the largest for fp16 to hold all its bits.
    int lossy;
  };

  /// Why a result cannot be trusted.
  struct Doubts {
    bool wide_range;
    bool not_finite;
  };

 private:
  Cublas cublas_;
  DeviceMatrix<HalfBits> a_parts_;
  DeviceMatrix<HalfBits> b_parts_;
  DeviceMatrix<Line> rows_;
  DeviceMatrix<Line> cols_;
  /// Kernels write straight to the host, because even the smallest copy would add much to a small product.
  std::shared_ptr<Doubts> doubts_ = std::static_pointer_cast<Doubts>(allocate_pinned(sizeof(Doubts)));
};

/// The card's copies of the three matrices.
struct GemmArrays {
  DeviceMatrix<float> a, b, c;
};

/// SplitGemm's steps from and to host memory, with the copies running beside the product.
class SplitPipeline {
 public:
  struct Result {
    SplitGemm::Outcome outcome;
    /// `distribute` and `collect` are the parts of the copies that the product did not hide.
    PhaseSeconds seconds;
  };

  /// Whether an A of this shape can be split, and has enough rows for two bands.
  static bool suits(Shape a);
  /// Here a, b and c are the host's, and are best pinned. Like SplitGemm, it falls back to plain fp32.
  Result operator()(ConstFloatView a, ConstFloatView b, FloatView c, GemmArrays& device,
                    SplitGemm& split) const;

 private:
  Stream copy_in_;
  Stream copy_out_;
};

}  // namespace kplab::cuda
