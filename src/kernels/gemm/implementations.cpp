#include "kernels/gemm/command.hpp"
#include "kernels/gemm/gemm.hpp"

namespace kplab::gemm {

std::vector<Implementation<LocalGemm>> implementations() {
  return {
      {"serial", "three loops on one core", always(serial)},
      {"openmp", "the same loops, with the rows divided among threads", always(openmp)},
      {"blocked", "tiles that stay in the cache", always(blocked)},
      {"simd", "packed panels and a register microkernel", always(simd)},
      {"blas", "OpenBLAS's sgemm", always(blas)},
      {"strassen", "seven products for eight: fewer operations, a larger error", always(strassen), false},
  };
}

}  // namespace kplab::gemm
