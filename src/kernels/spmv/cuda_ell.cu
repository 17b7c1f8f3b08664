// ELL: a thread for each element of y. The arrays are column-major, so a warp reads one slot of 32 rows in
// one go, and every thread takes the same number of steps.

#include "cuda/kernel.cuh"
#include "kernels/spmv/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int threads = 256;

__global__ void multiply_slots(EllView a, View<const double> x, View<double> y) {
  const auto [row, col] = place_of(thread_in_grid(), y.cols);
  if (row >= y.rows) return;
  double sum = 0;
#pragma unroll 4
  for (Index slot = 0; slot < a.width; ++slot) {
    const Column column = a.columns[slot * a.rows + row];
    sum += a.values[slot * a.rows + row] * (column == ell_padding ? 0 : at(x, column, col));
  }
  at(y, row, col) = sum;
}

}  // namespace

void spmv_ell(const EllView& a, View<const double> x, View<double> y) {
  multiply_slots<<<blocks_for(y.size(), threads), threads>>>(a, x, y);
  check_launch("spmv_ell");
}

}  // namespace kplab::cuda
