// Vector kernels on the GPU. Every pointer is to a cuda::DeviceMatrix, and n is positive. Sums are in double.
#pragma once

#include "core/index.hpp"

namespace kplab::cuda {

/// Each kernel leaves partial sums for the host to add, at most this many, and returns their count.
constexpr Index most_partial_sums = 8192;

/// The exam's launch: 32 blocks of 256 threads.
constexpr int exam_blocks = 32;
constexpr int exam_threads = 256;

Index sumsq_block(const float* a, Index n, double* sums);
Index sumsq_grid(const float* a, Index n, double* sums);
Index sumsq_shared(const float* a, Index n, double* sums);
Index sumsq_tree(const float* a, Index n, double* sums);

Index sumsq_shuffle(const float* a, Index n, double* sums);
Index dot_shuffle(const float* a, const float* b, Index n, double* sums);
/// Writes c = a + b, and sums it.
Index vecadd_shuffle(const float* a, const float* b, float* c, Index n, double* sums);

}  // namespace kplab::cuda
