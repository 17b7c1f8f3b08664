// The packed product behind `simd` and `strassen`. Operands are copied into packed panels anyway, so adding
// several blocks on the way costs little, and so does adding the result to several places.
#pragma once

#include <vector>

#include "core/update.hpp"
#include "core/view.hpp"

namespace kplab::gemm {

/// Starting the threads takes as long as a smaller product.
constexpr double least_flops_for_threads = 1e6;

struct Term {
  ConstFloatView view;
  float sign = 1;
};

struct Target {
  FloatView view;
  float sign = 1;
  Update update = Update::accumulate;
};

/// For each target: target (+)= sign * (sum of a's terms) (sum of b's terms).
void packed_product(const std::vector<Term>& a, const std::vector<Term>& b, const std::vector<Target>& c);

}  // namespace kplab::gemm
