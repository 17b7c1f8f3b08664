// A block's threads leave their sums in shared memory, and its first thread adds them. The host gets one sum
// from each block.

#include "kernels/vector/device.hpp"
#include "kernels/vector/squares.cuh"

namespace kplab::cuda {
namespace {

__global__ void sum_by_first_thread(const float* a, Index n, double* sums) {
  __shared__ double of_thread[exam_threads];
  of_thread[threadIdx.x] = own_squares(a, n);
  __syncthreads();
  if (threadIdx.x != 0) return;
  double sum = 0;
  for (const double part : of_thread) sum += part;
  sums[blockIdx.x] = sum;
}

}  // namespace

Index sumsq_shared(const float* a, Index n, double* sums) {
  sum_by_first_thread<<<exam_blocks, exam_threads>>>(a, n, sums);
  check_launch("sumsq_shared");
  return exam_blocks;
}

}  // namespace kplab::cuda
