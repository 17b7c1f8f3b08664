// OpenBLAS reserves a large buffer for each thread. If `ulimit -v` refuses one, it tries again for ever.
#pragma once

#include <cstddef>

namespace kplab::gemm {

/// The most that one takes, with a little to spare.
constexpr std::size_t blas_buffer_bytes = 132 << 20;

/// Call it before OpenBLAS. It lowers OpenMP's number of threads to what OpenBLAS can use, and throws if that
/// is none. Inside a parallel region it can do neither, so there a lack of memory ends the process.
void fit_threads_to_blas();

}  // namespace kplab::gemm
