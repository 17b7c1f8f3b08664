#pragma once

#include <cstdint>

#include "core/view.hpp"

namespace kplab {

/// A hash of every element's bits and position. Equal views give equal hashes, whatever their strides.
std::uint64_t fingerprint(ConstFloatView values);

}  // namespace kplab
