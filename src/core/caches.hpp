#pragma once

#include <string>

#include "core/index.hpp"

namespace kplab {

/// The bytes of data cache that one core can count on. The defaults are safe on small Arm cores: a block
/// that is too small for the cache costs a few per cent, and one that is too large costs much more.
struct Caches {
  Index first_level_bytes = 32 << 10;
  Index second_level_bytes = 256 << 10;
  /// False if a default had to stand in.
  bool known = false;
};

/// What Linux says in a folder like /sys/devices/system/cpu/cpu0. Cores that share a cache get a part each.
Caches read_caches(const std::string& cpu_folder);

/// This machine's.
const Caches& caches();

constexpr Index floats_in(Index bytes) {
  return bytes / static_cast<Index>(sizeof(float));
}

}  // namespace kplab
