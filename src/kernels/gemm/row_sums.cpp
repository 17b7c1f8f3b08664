// No tiles. A row of c is a sum of b's rows, each times one element of a. With very few rows or terms, a tile
// has little to reuse, and setting it up costs more than its sums. So here a few elements of a stay in
// registers, while long rows pass by.
#include "kernels/gemm/shapes.hpp"
#include "kernels/gemm/tile.hpp"

namespace kplab::gemm {
namespace {

constexpr int most_terms = 8;

/// b has `Terms` rows.
template <int Lanes, int Terms>
void sum_rows(const float* a_row, ConstFloatView b, float* c_row, bool overwrite) {
  float factors[Terms];
#pragma GCC unroll 8
  for (int t = 0; t < Terms; ++t) factors[t] = a_row[t];
  const auto sum_vector = [&](Index j, int count) {
    simd::Vector<float, Lanes> sum{};
#pragma GCC unroll 8
    for (int t = 0; t < Terms; ++t) sum += factors[t] * load_first<Lanes>(&b(t, j), count);
    store_first<Lanes>(c_row + j, count, overwrite ? sum : sum + load_first<Lanes>(c_row + j, count));
  };
  Index j = 0;
  for (; j + Lanes <= b.cols; j += Lanes) sum_vector(j, Lanes);
  if (j < b.cols) sum_vector(j, static_cast<int>(b.cols - j));
}

}  // namespace

void row_sums(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  // What is used again stays in the first-level cache: a piece of c's only row, or else a block of b.
  const Index width = c.rows == 1 ? 4096 : 1024;
  for (Index j = 0; j < c.cols; j += width) {
    for (Index k = 0; k < a.cols; k += most_terms) {
      const ConstFloatView terms =
          b.block({{k, std::min(k + most_terms, a.cols)}, {j, std::min(j + width, c.cols)}});
      const bool overwrite = k == 0 && update == Update::overwrite;
      with_constant<most_terms>(terms.rows, [&](auto count) {
        simd::dispatch([=](auto lanes) {
          for (Index i = 0; i < c.rows; ++i)
            sum_rows<lanes, decltype(count)::value>(&a(i, k), terms, &c(i, j), overwrite);
        });
      });
    }
  }
}

}  // namespace kplab::gemm
