// The GPU takes its work from queues, called streams. One stream keeps its order, and different streams run
// at the same time. All of kplab's kernels go into the default stream.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

namespace kplab::cuda {

inline constexpr CUstream_st* default_stream = nullptr;

/// A mark at the present end of a stream. The GPU notes the time when it gets there.
class Event {
 public:
  explicit Event(cudaStream_t stream = default_stream);

  /// What is put into `stream` from now on waits for this mark. The host does not wait.
  void hold_back(cudaStream_t stream) const;
  /// Waits for this mark. The GPU must reach `earlier` first.
  double seconds_since(const Event& earlier) const;

 private:
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event_{nullptr, &cudaEventDestroy};
};

/// A stream that runs beside the default one.
class Stream {
 public:
  Stream();

  cudaStream_t get() const { return stream_.get(); }

 private:
  std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream_{nullptr, &cudaStreamDestroy};
};

}  // namespace kplab::cuda
