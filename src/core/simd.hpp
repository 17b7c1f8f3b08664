// One source for every vector width. A kernel is a generic lambda over the number of float lanes;
// `dispatch` inlines it into a function compiled for each instruction set and picks one at run time.
// Start OpenMP threads outside `dispatch`: the body of a parallel region is compiled for the baseline.
// Write comparisons as scalar loops under `#pragma omp simd`: GCC takes a comparison of wide Vectors apart.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

namespace kplab::simd {

enum class Level {
  baseline,     // NEON or SSE2: 4 lanes
  avx2,         // 8 lanes
  avx512,       // 16 lanes
  emulated512,  // the 16-lane source in baseline instructions, to test it on any CPU
};

/// The levels that this CPU can run, best first.
std::vector<Level> supported_levels();
Level active_level();
/// Overrides the choice, by name; `auto` restores the best. Throws if the CPU lacks that level.
void select_level(const std::string& wanted);
std::string name(Level level);

template <int Count>
using Lanes = std::integral_constant<int, Count>;

template <class T, int Count>
struct VectorOf {
  typedef T type __attribute__((vector_size(Count * sizeof(T))));  // NOLINT(modernize-use-using)
};

/// `Count` values of T in a register. Arithmetic works lane by lane, and a scalar stands for every lane.
template <class T, int Count>
using Vector = typename VectorOf<T, Count>::type;

template <int Count, class T>
[[gnu::always_inline]] inline Vector<T, Count> load(const T* source) {
  Vector<T, Count> value;
  __builtin_memcpy(&value, source, sizeof value);
  return value;
}

template <class T, class V>
[[gnu::always_inline]] inline void store(T* target, const V& value) {
  __builtin_memcpy(target, &value, sizeof value);
}

namespace detail {

template <int Count, class Kernel>
[[gnu::flatten, gnu::noinline]] auto run_baseline(const Kernel& kernel) {
  return kernel(Lanes<Count>{});
}

#ifdef __x86_64__
template <class Kernel>
[[gnu::flatten, gnu::target("avx2,fma")]] auto run_avx2(const Kernel& kernel) {
  return kernel(Lanes<8>{});
}

template <class Kernel>
[[gnu::flatten, gnu::target("avx2,fma,avx512f,avx512dq,avx512vl,avx512bw")]] auto run_avx512(
    const Kernel& kernel) {
  return kernel(Lanes<16>{});
}
#endif

}  // namespace detail

/// Calls `kernel(Lanes<N>{})` with the active level's N, compiled for that level's instructions.
template <class Kernel>
auto dispatch(const Kernel& kernel) {
  const Level level = active_level();
#ifdef __x86_64__
  if (level == Level::avx512) return detail::run_avx512(kernel);
  if (level == Level::avx2) return detail::run_avx2(kernel);
#endif
  if (level == Level::emulated512) return detail::run_baseline<16>(kernel);
  return detail::run_baseline<4>(kernel);
}

}  // namespace kplab::simd
