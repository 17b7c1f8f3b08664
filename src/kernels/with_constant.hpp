#pragma once

#include <type_traits>

#include "core/index.hpp"

namespace kplab {

/// Calls `work` with `count`, from 1 to Most, as a constant: only loops of fixed length keep sums in
/// registers. A larger count becomes Most.
template <int Most, class Work>
void with_constant(Index count, const Work& work) {
  if constexpr (Most > 1) {
    if (count < Most) return with_constant<Most - 1>(count, work);
  }
  work(std::integral_constant<int, Most>{});
}

}  // namespace kplab
