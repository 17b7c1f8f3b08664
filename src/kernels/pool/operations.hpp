// The two ways to pool, as types, so that one source serves both. A window's pixels may be combined in any
// order.
#pragma once

#include "kernels/pool/pool.hpp"

namespace kplab::pool {

struct Maximum {
  using Value = float;
  static constexpr Value none = -INFINITY;
  /// Taking a pixel twice changes nothing, so the parts of a window may overlap.
  static constexpr bool may_repeat = true;
  static Value combine(Value a, Value b) { return larger(a, b); }
  static float finish(Value largest, Value /*area*/) { return largest; }
};

template <class Sum>
struct Average {
  using Value = Sum;
  static constexpr Value none = 0;
  static constexpr bool may_repeat = false;
  static Value combine(Value a, Value b) { return a + b; }
  static float finish(Value sum, Value area) { return static_cast<float>(sum / area); }
};

/// target[x] combines element x of every line. This is the vector loop that does all the work. A line may be
/// the target, or start further on in it.
template <class Op, class First, class... Others>
void combine_lines(typename Op::Value* target, Index count, const First* first, const Others*... others) {
#pragma omp simd
  for (Index x = 0; x < count; ++x) {
    typename Op::Value value = first[x];
    ((value = Op::combine(value, others[x])), ...);
    target[x] = value;
  }
}

}  // namespace kplab::pool
