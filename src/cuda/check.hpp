#pragma once

#include <cuda_runtime_api.h>

#include "core/index.hpp"

namespace kplab::cuda {

/// Throws unless `status` is success: an InputError when the card is out of memory, else a MachineError.
void check(cudaError_t status, const char* call);

/// A launch returns nothing, so this follows each one. A fault inside the kernel shows at the next wait.
inline void check_launch(const char* kernel) {
  check(cudaGetLastError(), kernel);
}

/// `size` as the int that grids, cuBLAS and cuSPARSE take. Throws an InputError if it does not fit.
int narrow(Index size);

}  // namespace kplab::cuda
