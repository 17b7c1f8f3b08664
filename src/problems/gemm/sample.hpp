#pragma once

#include "core/matrix.hpp"
#include "core/product.hpp"
#include "run/verdict.hpp"

namespace kplab::gemm {

/// A product of random matrices, on which to time kernels against each other.
class Sample {
 public:
  Sample(Index m, Index n, Index k);

  double flops() const { return 2 * c_.shape().elements() * static_cast<double>(a_.cols()); }
  void multiply(const LocalGemm& kernel) { kernel(a_.view(), b_.view(), c_.view(), Update::overwrite); }
  /// Multiplies once more, and judges the result.
  Verdict check(const LocalGemm& kernel);

 private:
  Matrix<float> a_;
  Matrix<float> b_;
  Matrix<float> c_;
};

}  // namespace kplab::gemm
