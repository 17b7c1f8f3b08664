// The definition, on one core: three loops and 2 m n k operations. The loop over j is innermost so that b and
// c are read along their rows; the textbook order i, j, k walks down b's columns and misses the cache at each
// step.
#include "kernels/gemm/gemm.hpp"

namespace kplab::gemm {

void serial(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  if (update == Update::overwrite) fill(c, 0.0F);
  for (Index i = 0; i < c.rows; ++i) {
    for (Index k = 0; k < a.cols; ++k) {
      const float a_ik = a(i, k);
      for (Index j = 0; j < c.cols; ++j) c(i, j) += a_ik * b(k, j);
    }
  }
}

}  // namespace kplab::gemm
