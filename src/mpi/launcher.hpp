// What can be known about the launcher without starting MPI.
#pragma once

#include <string>

namespace kplab::mpi {

/// This process's place in the job according to the launcher's environment variables.
struct LaunchedAs {
  int rank = 0;
  int size = 1;
};
LaunchedAs launched_as();

/// The launcher that belongs to the MPI library this executable was built with.
std::string matching_launcher();

/// The library's name and version, on one line.
std::string library_version();

}  // namespace kplab::mpi
