#pragma once

#include <functional>

namespace kplab::cuda {

/// The seconds that the GPU spends on what `work` launches. A launch returns at once, so a host clock would
/// miss the kernel: this puts an event in the GPU's queue on either side, and waits for the second.
double device_seconds(const std::function<void()>& work);

/// Returns when the GPU's queue is empty. Even an upload may return before its last bytes have arrived.
void wait_for_device();

}  // namespace kplab::cuda
