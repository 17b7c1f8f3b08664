// An ordinary store first reads its cache line from memory, only to overwrite it. For a result too large to
// stay in the cache that is a third of all the traffic, and a streaming store saves it. Arm cores notice
// whole lines being written and do this by themselves; x86 has to be told.
#pragma once

#include <cstdint>

#include "core/index.hpp"
#include "core/simd.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace kplab {

inline Index floats_to_next_line(const float* place) {
  const auto position = static_cast<Index>(reinterpret_cast<std::uintptr_t>(place) / sizeof(float));
  return round_up(position, floats_per_cache_line) - position;
}

/// The emulated width has no instruction of its own.
inline bool worth_streaming(Index floats) {
  return floats >= (Index{1} << 21) && simd::active_level() != simd::Level::emulated512;
}

// Each stores one vector of the active width at `target`, which is aligned to it.
#ifdef __x86_64__
[[gnu::target("avx512f")]] inline void stream(float* target, const simd::Vector<float, 16>& value) {
  _mm512_stream_ps(target, value);
}
[[gnu::target("avx")]] inline void stream(float* target, const simd::Vector<float, 8>& value) {
  _mm256_stream_ps(target, value);
}
inline void stream(float* target, const simd::Vector<float, 4>& value) {
  _mm_stream_ps(target, value);
}
#else
template <class Vector>
void stream(float* target, const Vector& value) {
  simd::store(target, value);
}
#endif

/// Makes this thread's streamed data visible to the others.
inline void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

}  // namespace kplab
