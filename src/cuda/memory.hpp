#pragma once

#include <cstddef>
#include <memory>

#include "core/view.hpp"
#include "cuda/check.hpp"
#include "cuda/stream.hpp"

namespace kplab::cuda {

/// Memory for cudaFree. Throws an InputError if the card has too little.
void* allocate(Shape shape, std::size_t element_bytes);

void start_copy_bytes(View<const std::byte> source, View<std::byte> target, cudaStream_t stream);

/// Puts a copy between host and device, in either direction, into a stream. It runs beside the host's work
/// only if the host's memory is pinned.
template <class T>
void start_transfer(std::type_identity_t<View<const T>> source, View<T> target, cudaStream_t stream) {
  constexpr Index size = sizeof(T);
  start_copy_bytes(
      {reinterpret_cast<const std::byte*>(source.data), source.rows, source.cols * size,
       source.stride * size},
      {reinterpret_cast<std::byte*>(target.data), target.rows, target.cols * size, target.stride * size},
      stream);
}

/// The same in the default stream. The copy is finished when it returns.
template <class T>
void transfer(std::type_identity_t<View<const T>> source, View<T> target) {
  start_transfer(source, target, default_stream);
  check(cudaStreamSynchronize(default_stream), "a copy");
}

/// A row-major matrix in the GPU's memory. Only kernels may follow its views' pointers.
///
/// Every row starts on a 16-byte boundary and is padded to the next one, so a kernel may move four floats at
/// a time, even at a row's end. The padding holds anything: it may be overwritten, and must not reach a
/// result.
template <class T>
class DeviceMatrix {
 public:
  /// Sets the shape and leaves the elements undefined. The memory is kept if it is large enough, so a
  /// repeated run allocates nothing.
  View<T> resize(Shape shape) {
    // Long rows start on a cache line too.
    constexpr Index line = 128 / sizeof(T);
    return reserve(shape, round_up(shape.cols, shape.cols >= 4 * line ? line : line / 8));
  }

  /// For a result: all bits set, which is NaN, so that an earlier run's answer cannot pass for this one's.
  View<T> resize_as_nan(Shape shape) {
    resize(shape);
    fill_bytes(0xff);
    return view_;
  }

  View<T> upload(View<const T> host) {
    transfer(host, resize(host.shape()));
    return view_;
  }
  T* upload(const T* host, Index count) { return upload(as_row(host, count)).data; }
  void download(View<T> host) const { transfer(view_, host); }

  /// Sets every byte, the padding's too.
  void fill_bytes(int value) {
    if (!view_.empty())
      check(cudaMemsetAsync(view_.data, value, view_.rows * view_.stride * sizeof(T)), "cudaMemset");
  }

  View<T> view() const { return view_; }
  T* data() const { return view_.data; }

 private:
  struct Free {
    // A destructor cannot throw, and whatever breaks cudaFree has already broken a checked call.
    void operator()(T* memory) const { static_cast<void>(cudaFree(memory)); }
  };

  View<T> reserve(Shape shape, Index stride) {
    const Shape padded{shape.rows, stride};
    if (padded.elements() > capacity_) {
      *this = {};
      memory_.reset(static_cast<T*>(allocate(padded, sizeof(T))));
      capacity_ = padded.elements();
    }
    view_ = {memory_.get(), shape.rows, shape.cols, stride};
    return view_;
  }

  std::unique_ptr<T, Free> memory_;
  double capacity_ = 0;
  View<T> view_;
};

}  // namespace kplab::cuda
