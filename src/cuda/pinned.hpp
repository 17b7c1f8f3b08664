// The GPU can reach host memory only if it is pinned, so that the system will not move its pages. Other
// memory goes through a buffer of the driver's: several times slower, and the host must stay to do the
// copying.
#pragma once

#include <cstddef>
#include <memory>

namespace kplab::cuda {

/// Keeps memory pinned while it lives. It must end before that memory is freed.
using Pin = std::shared_ptr<void>;

/// Pins memory that the caller owns. Empty if the system refuses, which only makes the copies slower.
Pin pin(void* memory, std::size_t bytes);

/// New pinned memory. A kernel may use the same pointer as the host.
std::shared_ptr<void> allocate_pinned(std::size_t bytes);

}  // namespace kplab::cuda
