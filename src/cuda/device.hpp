#pragma once

#include <functional>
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

/// The seconds that the GPU spends on what `work` launches. A launch returns at once, so a host clock would
/// miss the kernel: this puts an event in the GPU's queue on either side, and waits for the second.
double device_seconds(const std::function<void()>& work);

/// Returns when the GPU's queue is empty.
void wait_for_device();

}  // namespace kplab::cuda
