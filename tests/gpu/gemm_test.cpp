// Every element of each product is held to the check's limit, against sums in double.
#include "cuda/device.hpp"
#include "gpu/support.hpp"
#include "problems/gemm/command.hpp"

namespace kplab::test {
namespace {

struct Exact {
  Exact(ConstFloatView a, ConstFloatView b)
      : terms(a.cols), values(a.rows, b.cols), magnitudes(a.rows, b.cols) {
    fill(values.view(), 0);
    fill(magnitudes.view(), 0);
    for (Index i = 0; i < a.rows; ++i) {
      for (Index p = 0; p < a.cols; ++p) {
        for (Index j = 0; j < b.cols; ++j) {
          values(i, j) += double{a(i, p)} * b(p, j);
          magnitudes(i, j) += std::abs(double{a(i, p)} * b(p, j));
        }
      }
    }
  }

  /// The worst error of c as `times` the product, as a fraction of the limit.
  double share_of_limit(ConstFloatView c, int times = 1) const {
    double worst = 0;
    for (Index i = 0; i < c.rows; ++i) {
      for (Index j = 0; j < c.cols; ++j) {
        worst = std::max(worst, float_error(c(i, j), times * values(i, j), times * magnitudes(i, j)));
      }
    }
    return worst / float_limit(terms);
  }

  Index terms;
  Matrix<double> values;
  Matrix<double> magnitudes;
};

/// Overwrites and then accumulates, on strided views.
void expect_right(const std::vector<std::string>& names, Index m, Index n, Index k) {
  Random random(m + n + k);
  Framed a(random.matrix(m, k).view());
  Framed b(random.matrix(k, n).view());
  const Exact exact(a.view(), b.view());
  for (const std::string& name : names) {
    SCOPED_TRACE(testing::Message() << name << " " << m << "x" << n << "x" << k);
    Surroundings around;
    const LocalGemm multiply = around.make(gemm::implementations(), name);
    Framed c(nan_matrix(m, n).view());
    multiply(a.view(), b.view(), c.view(), Update::overwrite);
    EXPECT_LE(exact.share_of_limit(c.view()), 1);
    multiply(a.view(), b.view(), c.view(), Update::accumulate);
    EXPECT_LE(exact.share_of_limit(c.view(), 2), 1);
    EXPECT_TRUE(std::isnan(c.view()(0, n)) && std::isnan(c.view()(m, 0)));
  }
}

TEST(GpuGemm, OddShapes) {
  const auto names = gpu_names(gemm::implementations());
  expect_right(names, 1, 1, 1);
  expect_right(names, 9, 7, 0);
  expect_right(names, 129, 65, 1);
  expect_right(names, 64, 64, 16);
  expect_right(names, 33, 35, 255);
  expect_right(names, 3, 67, 257);
}

TEST(GpuGemm, EnoughTilesForTheLargeTiling) {
  expect_right({"cuda"}, 128 * cuda::multiprocessors() + 1, 5, 43);
}

TEST(GpuGemm, SplitAroundTheEdgesOfItsTiles) {
  expect_right({"cuda-split"}, 128, 64, 256);
  expect_right({"cuda-split"}, 129, 65, 321);
  expect_right({"cuda-split"}, 127, 135, 289);
}

TEST(GpuGemmAtLength, SplitInBands) {
  // A last band of one row; several bands; the most bands; and bands deep enough to go to cuBLAS.
  expect_right({"cuda-split"}, 1025, 67, 259);
  expect_right({"cuda-split"}, 3333, 13, 301);
  expect_right({"cuda-split"}, 9001, 5, 257);
  expect_right({"cuda-split"}, 1031, 3, 4101);
}

TEST(GpuGemmAtLength, SplitFallsBackWhicheverBandIsAtFault) {
  constexpr Index m = 2051;
  Random random(7);
  const auto b = random.matrix(263, 9);
  Surroundings around;
  const LocalGemm multiply = around.make(gemm::implementations(), "cuda-split");
  // The last turn has no fault, and must not inherit one.
  for (const Index row : {Index{0}, Index{1500}, m - 1, m}) {
    auto a = random.matrix(m, 263);
    if (row < m) a(row, 7) = INFINITY;
    auto c = nan_matrix(m, 9);
    around.context.fallback.clear();
    multiply(a.view(), b.view(), c.view(), Update::overwrite);
    EXPECT_LE(Exact(a.view(), b.view()).share_of_limit(c.view()), 1) << row;
    EXPECT_EQ(around.context.fallback.empty(), row == m) << row;
  }
}

TEST(GpuGemmAtLength, LongSidesAndRandomShapes) {
  const auto names = gpu_names(gemm::implementations());
  expect_right(names, 1, 1, 50001);
  expect_right(names, 9, 131, 4101);
  expect_right(names, 2, 1031, 257);
  expect_right(names, 1031, 1, 256);
  expect_right(names, 1665, 1539, 19);
  // More tiles down than a grid's second dimension allows.
  expect_right(names, 32 * 65536 + 1, 1, 2);
  Random random(1);
  for (int i = 0; i < 8; ++i) {
    const Shape c{random.between(1, 150), random.between(1, 150)};
    expect_right(names, c.rows, c.cols, random.between(1, 700));
  }
}

TEST(GpuGemmAtLength, WhatAnEarlierProductLeftOnTheCardReachesNoResult) {
  Random random(2);
  const auto a = random.matrix(37, 301);
  const auto b = random.matrix(301, 41);
  const Exact exact(a.view(), b.view());
  for (const std::string& name : gpu_names(gemm::implementations())) {
    Surroundings around;
    const LocalGemm multiply = around.make(gemm::implementations(), name);
    auto stale = nan_matrix(400, 400);
    multiply(stale.view(), stale.view(), stale.view(), Update::overwrite);
    around.context.fallback.clear();
    auto c = nan_matrix(37, 41);
    multiply(a.view(), b.view(), c.view(), Update::overwrite);
    EXPECT_LE(exact.share_of_limit(c.view()), 1) << name;
    EXPECT_EQ(around.context.fallback, "") << name;
  }
}

/// Changes element (line, term) of A, and likewise of B transposed.
using Reshape = std::function<float(float x, bool of_a, Index line, Index term)>;

struct HardInput {
  const char* name;
  /// A word of the reason for cuda-split's fallback, or nothing if it must not fall back.
  std::string reason;
  Reshape reshape;
};

std::vector<HardInput> hard_inputs() {
  const auto scaled = [](int a_exponent, int b_exponent) -> Reshape {
    return [=](float x, bool of_a, Index, Index) { return std::ldexp(x, of_a ? a_exponent : b_exponent); };
  };
  const auto constant = [](float value) -> Reshape {
    return [=](float, bool, Index, Index) { return value; };
  };
  const auto planted = [](float value, bool in_a) -> Reshape {
    return [=](float x, bool of_a, Index line, Index term) {
      return of_a == in_a && line == 5 && term == 9 ? value : x;
    };
  };
  return {
      {"signed", "", scaled(0, 0)},
      {"positive", "", [](float x, bool, Index, Index) { return std::abs(x); }},
      {"0.3", "", constant(0.3F)},
      {"zero", "", constant(0)},
      {"as far as can be from an fp16", "", constant(1 + 0x1p-11F - 0x1p-23F)},
      {"rounds up to a power of two", "", constant(2 - 0x1p-23F)},
      {"tiny", "", scaled(-55, -55)},
      {"underflowing", "", scaled(-70, -70)},
      {"subnormal by huge", "", scaled(-135, 120)},
      {"huge", "", scaled(55, 55)},
      {"overflowing", "", scaled(127, 127)},
      {"a magnitude for each line", "",
       [](float x, bool, Index line, Index) { return line == 3 ? 0 : std::ldexp(x, line * 7 % 100 - 50); }},
      {"mixed within a line", "",
       [](float x, bool, Index line, Index term) { return std::ldexp(x, -(line * term % 3) * 20); }},
      {"one big term, then terms that a truncating sum drops", "",
       [](float, bool, Index, Index term) { return term == 0 ? 1 : 0x1.fcp-13F; }},
      {"one negligible element", "", planted(1e-30F, true)},
      {"big meets small in every term", "range",
       [](float x, bool of_a, Index, Index term) {
         return std::ldexp(x, (term % 2 == 0) == of_a ? 30 : -30);
       }},
      {"NaN in A", "NaN", planted(NAN, true)},
      {"NaN in B", "NaN", planted(NAN, false)},
      {"Inf in A", "Inf", planted(INFINITY, true)},
      {"Inf in B", "Inf", planted(-INFINITY, false)},
  };
}

void expect_right_on(const HardInput& input, Index k) {
  constexpr Index m = 19;
  constexpr Index n = 21;
  Random random(3);
  auto a = random.matrix(m, k);
  auto b = random.matrix(k, n);
  for (Index p = 0; p < k; ++p) {
    for (Index i = 0; i < m; ++i) a(i, p) = input.reshape(a(i, p), true, i, p);
    for (Index j = 0; j < n; ++j) b(p, j) = input.reshape(b(p, j), false, j, p);
  }
  const Exact exact(a.view(), b.view());
  for (const std::string& name : gpu_names(gemm::implementations())) {
    SCOPED_TRACE(testing::Message() << name << ", k=" << k << ", " << input.name);
    Surroundings around;
    auto c = nan_matrix(m, n);
    around.make(gemm::implementations(), name)(a.view(), b.view(), c.view(), Update::overwrite);
    EXPECT_LE(exact.share_of_limit(c.view()), 1);

    const std::string reason = name != "cuda-split" ? "" : k < 256 ? "terms" : input.reason;
    const std::string& said = around.context.fallback;
    EXPECT_TRUE(reason.empty() ? said.empty() : said.find(reason) != std::string::npos) << said;
  }
}

TEST(GpuGemmAtLength, MeetsTheLimitOnHardInputAndSplitSaysWhenItFallsBack) {
  for (const HardInput& input : hard_inputs()) {
    // At 4099 terms, cuda-split goes from its own kernel to cuBLAS.
    for (const Index k : {10, 256, 1001, 4099}) expect_right_on(input, k);
  }
}

}  // namespace
}  // namespace kplab::test
