// MPI counts in `int`. This is the one place that cuts larger data into messages that fit.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <functional>
#include <type_traits>

#include "core/view.hpp"

namespace kplab::mpi {

using Bytes = View<std::byte>;

template <class T>
Bytes bytes_of(View<T> view) {
  static_assert(std::is_trivially_copyable_v<T>);
  constexpr auto width = static_cast<Index>(sizeof(T));
  auto* data = reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(view.data));
  return {data, view.rows, view.cols * width, view.stride * width};
}

/// Calls `post(buffer, count, type)` for each message of `bytes`. The cuts depend on the shape alone, so the
/// two ends agree even when their strides differ.
void for_each_message(Bytes bytes, const std::function<void(void*, int, MPI_Datatype)>& post);

/// Returns the previous limit. Tests lower it, on every rank, to reach the cuts with small data.
Index set_max_message_bytes(Index limit);

}  // namespace kplab::mpi
