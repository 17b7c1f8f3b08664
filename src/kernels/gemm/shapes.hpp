// `simd` for the shapes where copying a and b would cost as much as multiplying them. Each runs on one
// thread.
#pragma once

#include "core/update.hpp"
#include "core/view.hpp"

namespace kplab::gemm {

/// For a small product, or one with a short side.
void in_place(ConstFloatView a, ConstFloatView b, FloatView c, Update update);

/// A b with up to this many columns is transposed in little time.
constexpr int most_shuffled_cols = 4;

/// For a c whose rows fill vectors badly, such as a matrix times a vector.
void dot_products(ConstFloatView a, ConstFloatView b, FloatView c, Update update);

/// For a c with one long row, or with long rows and very few terms in each sum.
void row_sums(ConstFloatView a, ConstFloatView b, FloatView c, Update update);

}  // namespace kplab::gemm
