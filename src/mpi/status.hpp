#pragma once

#include <mpi.h>

namespace kplab::mpi {

/// Throws a MachineError with the call's name unless `code` is MPI_SUCCESS.
void require_success(int code, const char* call);

}  // namespace kplab::mpi

#define KPLAB_MPI(call, ...) ::kplab::mpi::require_success(call(__VA_ARGS__), #call)
