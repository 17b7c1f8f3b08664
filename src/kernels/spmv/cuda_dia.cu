// DIA: a thread for each element of y. Neighbouring threads read neighbouring values and neighbouring entries
// of x, and there are no column numbers to read at all.

#include "cuda/kernel.cuh"
#include "kernels/spmv/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int threads = 256;

__global__ void multiply_diagonals(DiaView a, View<const double> x, View<double> y) {
  const auto [row, col] = place_of(thread_in_grid(), y.cols);
  if (row >= y.rows) return;
  double sum = 0;
#pragma unroll 4
  for (Index d = 0; d < a.diagonals; ++d) {
    // Both loads start at once, because neither address waits for the other's value. A place outside the
    // matrix holds padding, so any entry of x will do there.
    const double value = a.values[d * a.rows + row];
    const double entry_of_x = at(x, min(max(row + a.offsets[d], Index{0}), a.cols - 1), col);
    const bool is_padding = __double_as_longlong(value) == __double_as_longlong(dia_padding);
    sum += value * (is_padding ? 0 : entry_of_x);
  }
  at(y, row, col) = sum;
}

}  // namespace

void spmv_dia(const DiaView& a, View<const double> x, View<double> y) {
  multiply_diagonals<<<blocks_for(y.size(), threads), threads>>>(a, x, y);
  check_launch("spmv_dia");
}

}  // namespace kplab::cuda
