// Four steps of a tile, for Arm, from one load of each row of a. A small core runs its instructions in order,
// and stands still if a value is used just after it is loaded. So each load comes a few multiply-adds early.
#pragma once

#include <algorithm>

#include "core/index.hpp"
#include "kernels/neon.hpp"

#ifdef __aarch64__
namespace kplab::gemm {

template <int Ahead, int Rows, int Vectors>
void add_by_lane(NeonVector (&sums)[Rows][Vectors], const float* a, Index a_stride, const float* b,
                 Index b_stride) {
  constexpr int rows_ahead = std::min(Rows, 3);
  asm("" : "+r"(a));  // Or GCC 10 keeps a pointer for each row, and must advance them all.
  NeonVector a_rows[Rows];
  NeonVector b_rows[4][Vectors];
#pragma GCC unroll 4
  for (int n = 0; n < 4; ++n) {
    if (n < Vectors) b_rows[0][n] = simd::load<4>(b + 4 * n);
    if (n < rows_ahead) a_rows[n] = simd::load<4>(a + n * a_stride);
    asm volatile("");  // Two loads joined into one `ldp` take longer on a small core.
  }
#pragma GCC unroll 4
  for (int step = 0; step < 4; ++step) {
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) {
        if (step == 0 && v == 0 && i + rows_ahead < Rows)
          a_rows[i + rows_ahead] = simd::load<4>(a + (i + rows_ahead) * a_stride);
        if (step < 3 && i == (Rows - 1) / 2)
          b_rows[step + 1][v] = simd::load<4>(b + (step + 1) * b_stride + 4 * v);
        sums[i][v] = multiply_add(sums[i][v], b_rows[step][v], a_rows[i], step);
      }
    }
    if (Ahead > 0 && step * Vectors % 4 < Vectors) __builtin_prefetch(b + step * b_stride + Ahead);
  }
}

}  // namespace kplab::gemm
#endif
