// The block adds its threads' sums as a tree: in each step, half of those left add the other half's. That
// takes 8 steps where one thread took 256.

#include "kernels/vector/device.hpp"
#include "kernels/vector/squares.cuh"

namespace kplab::cuda {
namespace {

__global__ void sum_by_tree(const float* a, Index n, double* sums) {
  __shared__ double of_thread[exam_threads];
  of_thread[threadIdx.x] = own_squares(a, n);
  for (unsigned half = exam_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) of_thread[threadIdx.x] += of_thread[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = of_thread[0];
}

}  // namespace

Index sumsq_tree(const float* a, Index n, double* sums) {
  sum_by_tree<<<exam_blocks, exam_threads>>>(a, n, sums);
  check_launch("sumsq_tree");
  return exam_blocks;
}

}  // namespace kplab::cuda
