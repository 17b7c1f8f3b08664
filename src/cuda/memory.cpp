#include "cuda/memory.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace kplab::cuda {

void* allocate(Shape shape, std::size_t element_bytes) {
  std::size_t available = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
  const double bytes = shape.elements() * static_cast<double>(element_bytes);
  if (bytes > static_cast<double>(available)) {
    throw InputError(
        fmt::format("the problem is too big for the GPU: an array needs {}, and {} of its {} are free; "
                    "use a smaller size",
                    format_bytes(bytes), format_bytes(static_cast<double>(available)),
                    format_bytes(static_cast<double>(total))));
  }
  void* memory = nullptr;
  check(cudaMalloc(&memory, static_cast<std::size_t>(bytes)), "cudaMalloc");
  return memory;
}

void start_copy_bytes(View<const std::byte> source, View<std::byte> target, cudaStream_t stream) {
  if (source.empty()) return;
  if (source.contiguous() && target.contiguous()) {
    check(cudaMemcpyAsync(target.data, source.data, source.size(), cudaMemcpyDefault, stream), "cudaMemcpy");
  } else {
    check(cudaMemcpy2DAsync(target.data, target.stride, source.data, source.stride, source.cols, source.rows,
                            cudaMemcpyDefault, stream),
          "cudaMemcpy2D");
  }
}

}  // namespace kplab::cuda
