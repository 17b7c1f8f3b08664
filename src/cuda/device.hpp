#pragma once

#include <string>

namespace kplab::cuda {

struct Device {
  int index = 0;
  std::string name;
};

/// Makes a GPU current for this thread. A host's ranks take its GPUs in turn, and share them if they are too
/// few. Throws a MachineError where there is no driver or no GPU.
Device select_device(int local_rank);

/// How many multiprocessors the current GPU has.
int multiprocessors();

}  // namespace kplab::cuda
