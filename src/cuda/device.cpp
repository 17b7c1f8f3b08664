#include "cuda/device.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "cuda/check.hpp"
#include "cuda/stream.hpp"

namespace kplab::cuda {
namespace {

std::string why_no_gpu(cudaError_t status) {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
  if (driver == 0) return "this machine has no NVIDIA driver";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("the NVIDIA driver runs CUDA {}, and this kplab was built with CUDA {}", driver / 1000,
                       CUDART_VERSION / 1000);
  }
  if (status == cudaErrorNoDevice) return "the NVIDIA driver sees no card (is CUDA_VISIBLE_DEVICES set?)";
  return fmt::format("CUDA cannot start ({})", cudaGetErrorString(status));
}

}  // namespace

Device select_device(int local_rank) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    throw MachineError(
        fmt::format("this --impl needs a GPU, but {}; run where nvidia-smi lists one, or use --impl auto",
                    why_no_gpu(status)));
  }
  const int index = local_rank % count;
  check(cudaSetDevice(index), "cudaSetDevice");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "cudaGetDeviceProperties");
  return {index, properties.name};
}

int multiprocessors() {
  int index = 0;
  int count = 0;
  check(cudaGetDevice(&index), "cudaGetDevice");
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, index), "cudaDeviceGetAttribute");
  return count;
}

double device_seconds(const std::function<void()>& work) {
  const Event start;
  work();
  return Event().seconds_since(start);
}

void wait_for_device() {
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

}  // namespace kplab::cuda
