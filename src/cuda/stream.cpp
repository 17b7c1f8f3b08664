#include "cuda/stream.hpp"

#include "cuda/check.hpp"

namespace kplab::cuda {

Event::Event(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "cudaEventCreate");
  event_.reset(event);
  check(cudaEventRecord(event, stream), "cudaEventRecord");
}

void Event::hold_back(cudaStream_t stream) const {
  check(cudaStreamWaitEvent(stream, event_.get()), "cudaStreamWaitEvent");
}

double Event::seconds_since(const Event& earlier) const {
  check(cudaEventSynchronize(event_.get()), "a kernel");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.event_.get(), event_.get()), "cudaEventElapsedTime");
  return milliseconds * 1e-3;
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  // Without the flag, it would take turns with the default stream.
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  stream_.reset(stream);
}

}  // namespace kplab::cuda
