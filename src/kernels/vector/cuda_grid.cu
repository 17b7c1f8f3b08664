// Many blocks keep many multiprocessors busy. The price is a sum from every thread for the host to add.

#include "kernels/vector/device.hpp"
#include "kernels/vector/squares.cuh"

namespace kplab::cuda {
namespace {

__global__ void sum_in_many_blocks(const float* a, Index n, double* sums) {
  sums[thread_in_grid()] = own_squares(a, n);
}

}  // namespace

Index sumsq_grid(const float* a, Index n, double* sums) {
  sum_in_many_blocks<<<exam_blocks, exam_threads>>>(a, n, sums);
  check_launch("sumsq_grid");
  return exam_blocks * exam_threads;
}

}  // namespace kplab::cuda
