// Threads. No row of c depends on another, so the threads divide the rows and need no lock.
#include "kernels/gemm/gemm.hpp"

namespace kplab::gemm {

void openmp(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
#pragma omp parallel for schedule(static)
  for (Index i = 0; i < c.rows; ++i) serial(a.row_band({i, i + 1}), b, c.row_band({i, i + 1}), update);
}

}  // namespace kplab::gemm
