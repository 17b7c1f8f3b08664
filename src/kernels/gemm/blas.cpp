// A library. OpenBLAS has the same ideas as simd.cpp, with a microkernel in assembly for each processor.
#include <cblas.h>

#include <cstdio>
#include <tuple>

#include "kernels/gemm/blas_threads.hpp"
#include "kernels/gemm/gemm.hpp"

namespace kplab::gemm {

void blas(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  // OpenBLAS before 0.3.10 multiplies by a beta of zero on Arm, which keeps any NaN that was in c.
  static const bool zero_beta_is_safe = [] {
    int major = 0, minor = 0, patch = 0;
    std::sscanf(openblas_get_config(), "OpenBLAS %d.%d.%d", &major, &minor, &patch);
    return std::tie(major, minor, patch) >= std::tuple(0, 3, 10);
  }();
  if (update == Update::overwrite && !zero_beta_is_safe) fill(c, 0.0F);

  fit_threads_to_blas();
  const auto narrow = [](Index size) { return static_cast<blasint>(size); };  // at most max_extent
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, narrow(c.rows), narrow(c.cols), narrow(a.cols), 1.0F,
              a.data, narrow(a.stride), b.data, narrow(b.stride), update == Update::overwrite ? 0.0F : 1.0F,
              c.data, narrow(c.stride));
}

}  // namespace kplab::gemm
