#include "mpi/status.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"

namespace kplab::mpi {

void require_success(int code, const char* call) {
  if (code == MPI_SUCCESS) return;
  int error_class = code;
  MPI_Error_class(code, &error_class);
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(error_class, text.data(), &length);
  throw MachineError(
      fmt::format("{} failed ({}); check that every host is up and reachable", call, text.data()));
}

}  // namespace kplab::mpi
