#include "core/simd.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace kplab::simd {
namespace {

Level& chosen_level() {
  static Level level = supported_levels().front();
  return level;
}

}  // namespace

std::vector<Level> supported_levels() {
  std::vector<Level> levels;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
    levels.push_back(Level::avx512);
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) levels.push_back(Level::avx2);
#endif
  levels.push_back(Level::baseline);
  levels.push_back(Level::emulated512);
  return levels;
}

Level active_level() {
  return chosen_level();
}

void select_level(const std::string& wanted) {
  std::string names = "auto";
  for (const Level level : supported_levels()) {
    if (wanted == "auto" || wanted == name(level)) {
      chosen_level() = level;
      return;
    }
    names += ", " + name(level);
  }
  throw InputError(fmt::format("--simd {} is not available on this CPU; choose from {}", wanted, names));
}

std::string name(Level level) {
  if (level == Level::avx512) return "avx512";
  if (level == Level::avx2) return "avx2";
  if (level == Level::emulated512) return "emulated512";
#if defined(__aarch64__)
  return "neon";
#elif defined(__x86_64__)
  return "sse2";
#else
  return "generic";
#endif
}

}  // namespace kplab::simd
