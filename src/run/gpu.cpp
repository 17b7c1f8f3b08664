#include "run/gpu.hpp"

#include "cuda/device.hpp"
#include "cuda/pinned.hpp"

namespace kplab {

Gpu::Gpu(Context& context) {
  context.record.details.emplace_back("gpu", cuda::select_device(context.cluster.local.rank()).name);
  context.pin = cuda::pin;
}

void Gpu::run(const Steps& steps) const {
  const auto host_seconds = [](const std::function<void()>& step) {
    const double start = timeline().now();
    step();
    cuda::wait_for_device();
    return timeline().now() - start;
  };
  timeline().add_device_time({.distribute = host_seconds(steps.copy_in),
                              .compute = cuda::device_seconds(steps.compute),
                              .collect = host_seconds(steps.copy_out)});
}

}  // namespace kplab
