// One block of threads shares the vector, and the host adds their sums. A block runs on one multiprocessor,
// so the rest of the card idles.

#include "kernels/vector/device.hpp"
#include "kernels/vector/squares.cuh"

namespace kplab::cuda {
namespace {

__global__ void sum_in_one_block(const float* a, Index n, double* sums) {
  sums[threadIdx.x] = own_squares(a, n);
}

}  // namespace

Index sumsq_block(const float* a, Index n, double* sums) {
  sum_in_one_block<<<1, exam_threads>>>(a, n, sums);
  check_launch("sumsq_block");
  return exam_threads;
}

}  // namespace kplab::cuda
