#pragma once

#include <gtest/gtest.h>

#include "core/simd.hpp"

namespace kplab::test {

/// Runs `body` at each vector width that this CPU has, and at the emulated widest one.
template <class Body>
void for_each_simd_level(const Body& body) {
  for (const simd::Level level : simd::supported_levels()) {
    SCOPED_TRACE(simd::name(level));
    simd::select_level(simd::name(level));
    body();
  }
  simd::select_level("auto");
}

}  // namespace kplab::test
