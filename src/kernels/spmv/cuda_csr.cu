// CSR: with a thread for each row, a warp's loads would lie a row apart. So a few adjacent threads share an
// element of y, read its row's entries side by side, and add their sums by shuffles. Longer rows get more.

#include "cuda/reduce.cuh"
#include "kernels/spmv/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int threads = 256;

template <int Lanes>
__global__ void multiply_rows(CsrView a, View<const double> x, View<double> y) {
  const Index element = thread_in_grid() / Lanes;
  const unsigned lane = threadIdx.x % Lanes;
  const auto [row, col] = place_of(element, y.cols);
  double sum = 0;
  // A thread past the end must stay for the shuffles.
  if (row < y.rows) {
    const Index end = a.row_starts[row + 1];
    for (Index k = a.row_starts[row] + lane; k < end; k += Lanes)
      sum += a.values[k] * at(x, a.columns[k], col);
  }
  sum = reduce_lanes<Lanes>(sum, Add{});
  if (row < y.rows && lane == 0) y.data[element] = sum;
}

template <int Lanes>
void launch(const CsrView& a, View<const double> x, View<double> y) {
  multiply_rows<Lanes><<<blocks_for(y.size() * Lanes, threads), threads>>>(a, x, y);
  check_launch("spmv_csr");
}

}  // namespace

void spmv_csr(const CsrView& a, Index entries, View<const double> x, View<double> y) {
  const Index mean_length = entries / a.rows;
  if (mean_length >= 64) return launch<warp_size>(a, x, y);
  if (mean_length >= 16) return launch<8>(a, x, y);
  launch<2>(a, x, y);
}

}  // namespace kplab::cuda
