#include "cuda/timer.hpp"

#include <memory>

#include "cuda/check.hpp"

namespace kplab::cuda {
namespace {

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "cudaEventCreate");
  return {event, &cudaEventDestroy};
}

}  // namespace

double device_seconds(const std::function<void()>& work) {
  const Event start = make_event();
  const Event stop = make_event();
  check(cudaEventRecord(start.get()), "cudaEventRecord");
  work();
  check(cudaEventRecord(stop.get()), "cudaEventRecord");
  check(cudaEventSynchronize(stop.get()), "a kernel");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "cudaEventElapsedTime");
  return milliseconds * 1e-3;
}

void wait_for_device() {
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

}  // namespace kplab::cuda
