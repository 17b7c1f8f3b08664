// `--impl auto`. Whether `simd` or OpenBLAS is faster depends on the processor, so the machine decides.
#pragma once

#include <string>

#include "core/product.hpp"
#include "run/context.hpp"

namespace kplab::gemm {

struct Automatic {
  std::string impl;
  std::string reason;
};

/// Rank 0's choice, on every rank. The first use takes a short trial, whose result is kept. Collective.
Automatic choose_automatically(const Product& product, const Context& context);

}  // namespace kplab::gemm
