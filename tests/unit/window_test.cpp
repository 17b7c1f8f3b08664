// conv's and pool's local kernels, and their check.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cfloat>

#include "kernels/conv/conv.hpp"
#include "problems/conv/command.hpp"
#include "problems/pool/command.hpp"
#include "support/random_input.hpp"
#include "support/simd_levels.hpp"

namespace kplab::test {
namespace {

struct Case {
  Case(Random& random, Shape window, Shape stride, Shape output)
      : stride(stride),
        filter(random.matrix(window.rows, window.cols)),
        image(random.matrix((output.rows - 1) * stride.rows + window.rows,
                            (output.cols - 1) * stride.cols + window.cols)),
        frame(nan_matrix(output.rows, output.cols + 1)) {}

  FloatView result() { return frame.view().col_band({0, frame.cols() - 1}); }

  std::string name() const {
    return fmt::format("window {}x{}, stride {}x{}", filter.rows(), filter.cols(), stride.rows, stride.cols);
  }

  /// Counts the outputs that differ from `exact(window)`, and the guard elements that were written.
  template <class Exact>
  Index wrong(Exact exact, double allowed) {
    Index count = 0;
    for (Index i = 0; i < frame.rows(); ++i) {
      for (Index j = 0; j < result().cols; ++j) {
        const Block window{Range{0, filter.rows()}.shifted(i * stride.rows),
                           Range{0, filter.cols()}.shifted(j * stride.cols)};
        const double value = exact(image.view().block(window));
        const bool right =
            std::isnan(value) ? std::isnan(frame(i, j)) : std::abs(frame(i, j) - value) <= allowed;
        count += right ? 0 : 1;
      }
      count += std::isnan(frame(i, result().cols)) ? 0 : 1;
    }
    return count;
  }

  Verdict check(const window::Reference& reference, double limit) {
    Stencil stencil;
    stencil.image = image.shape();
    stencil.window = filter.shape();
    stencil.stride = stride;
    return window::check(stencil, reference, limit, InputReader(Part{whole(image.shape()), image.view()}),
                         result(), {2, whole(result().shape())});
  }

  Shape stride;
  Matrix<float> filter, image, frame;
};

std::vector<Case> cases() {
  Random random(11);
  std::vector<Case> all;
  for (int trial = 0; trial < 20; ++trial) {
    const Shape window{random.between(1, 5), random.between(1, 6)};
    const Shape stride{random.between(1, 3), trial % 2 == 0 ? 1 : random.between(2, 7)};
    all.emplace_back(random, window, stride, Shape{random.between(1, 5), random.between(1, 150)});
  }
  for (const Index side : {2, 4})
    all.emplace_back(random, Shape{side, side}, Shape{side, side}, Shape{3, 83});
  all.emplace_back(random, Shape{3, 3}, Shape{1, 1}, Shape{2, 4099});
  // Every height of a piece, and sizes beside those of a tile, a block, a group and a panel.
  for (Index rows = 1; rows <= 14; ++rows)
    all.emplace_back(random, Shape{rows, 1}, Shape{1, 1},
                     Shape{random.between(3, 19), random.between(14, 40)});
  for (Index step = 1; step <= 5; ++step) {
    all.emplace_back(random, Shape{random.between(4 * step, 27), random.between(2, 9)}, Shape{step, step},
                     Shape{13, 530 / step});
    all.emplace_back(random, Shape{2, random.between(33, 70)}, Shape{1, step}, Shape{4, 255 + step});
    all.emplace_back(random, Shape{3, 3}, Shape{step, step}, Shape{9, random.between(1, 17)});
  }
  all.emplace_back(random, Shape{2, 40}, Shape{3, 37}, Shape{3, 20});
  all.emplace_back(random, Shape{260, 1}, Shape{1, 1}, Shape{270, 2});
  // Each of these filters has code of its own.
  for (Index rows = 1; rows <= 9; ++rows) {
    for (Index cols = 1; rows * cols <= 9; ++cols) {
      for (const Index step : {1, 2})
        all.emplace_back(random, Shape{rows, cols}, Shape{step, step}, Shape{2, random.between(16, 70)});
    }
  }
  return all;
}

void expect_convolves(const conv::LocalConv& kernel) {
  for (Case& test : cases()) {
    // It must reach its own windows only, although tiles are computed whole.
    test.image.data()[test.image.size() * 2 / 3] = NAN;
    kernel(test.image.view(), test.filter.view(), test.stride, test.result());
    const auto exact = [&](ConstFloatView window) {
      double sum = 0;
      for (Index t = 0; t < window.size(); ++t)
        sum += double{test.filter.data()[t]} * window(t / window.cols, t % window.cols);
      return sum;
    };
    EXPECT_EQ(test.wrong(exact, 1e-5), 0) << test.name();
  }
}

void expect_pools(const pool::LocalPool& kernel, Index share_with_nan) {
  for (const pool::Operation operation : {pool::Operation::max, pool::Operation::avg}) {
    for (Case& test : cases()) {
      for (Index i = 0; i < test.image.size(); ++i) test.image.data()[i] -= 1;  // all negative
      const Index gap = std::max<Index>(97, 5 * test.filter.size());
      for (Index i = 5; i < test.image.size() / share_with_nan; i += gap) test.image.data()[i] = NAN;
      kernel(test.image.view(), {test.filter.shape(), test.stride, operation}, test.result());
      const auto exact = [&](ConstFloatView window) {
        double sum = 0;
        double largest = -10;
        for (Index t = 0; t < window.size(); ++t) {
          sum += window(t / window.cols, t % window.cols);
          largest = std::fmax(largest, window(t / window.cols, t % window.cols));
        }
        return operation == pool::Operation::avg || std::isnan(sum) ? sum / window.shape().elements()
                                                                    : largest;
      };
      EXPECT_EQ(test.wrong(exact, operation == pool::Operation::max ? 0 : 1e-6), 0) << test.name();
    }
  }
}

void expect_averages_huge_values_and_long_windows(const pool::LocalPool& kernel) {
  Random random(15);
  for (const Shape window : {Shape{4, 4}, Shape{15, 7}, Shape{600, 600}, Shape{1, 300007}, Shape{30011, 1}}) {
    Case test(random, window, {1, 1}, {2, 2});
    for (const float value : {0.1F, 1e38F, -FLT_MAX, 1e-42F}) {
      fill(test.image.view(), value);
      kernel(test.image.view(), {window, test.stride, pool::Operation::avg}, test.result());
      EXPECT_EQ(test.wrong([&](ConstFloatView /*window*/) { return value; }, 1e-6 * std::abs(value)), 0)
          << test.name() << ", " << value;
    }
  }

  // Huge values of both signs, beside one true Inf, and small ones that they must not swallow.
  Case test(random, {6, 5}, {1, 1}, {30, 40});
  for (Index i = 0; i < test.image.size() / 3; ++i) test.image.data()[i] *= FLT_MAX;
  test.image(7, 9) = INFINITY;
  const pool::Pooling pooling{{6, 5}, {1, 1}, pool::Operation::avg};
  kernel(test.image.view(), pooling, test.result());
  EXPECT_EQ(test.check(pool::reference(pooling), pool::error_limit(pooling)).failure, "");
}

TEST(Conv, Direct) {
  expect_convolves(conv::direct);
}
TEST(Conv, Im2col) {
  expect_convolves(conv::im2col);
}
TEST(Conv, SimdAtEveryWidth) {
  for_each_simd_level([] { expect_convolves(conv::simd); });
}
TEST(Conv, SimdStreamsALargeResultAtEveryWidth) {
  Random random(14);
  for (const Shape window : {Shape{1, 2}, Shape{3, 3}, Shape{2, 5}}) {
    Case test(random, window, {1, 1}, {1031, 2050});
    for_each_simd_level([&] {
      fill(test.result(), NAN);
      conv::simd(test.image.view(), test.filter.view(), test.stride, test.result());
      EXPECT_EQ(test.check(conv::reference(test.filter.view(), 1), float_limit(9)).failure, "");
    });
  }
}
TEST(Conv, SimdGivesTheSameBitsHoweverTheOutputIsDivided) {
  Random random(16);
  for (const Shape window : {Shape{3, 3}, Shape{15, 4}}) {
    Case test(random, window, {1, 1}, {11, 70});
    conv::simd(test.image.view(), test.filter.view(), test.stride, test.result());
    for (const Block part : {Block{{3, 4}, {0, 70}}, Block{{1, 11}, {5, 12}}}) {
      Matrix<float> alone(part.shape());
      conv::simd(test.image.view().block(
                     {{part.rows.begin, test.image.rows()}, {part.cols.begin, test.image.cols()}}),
                 test.filter.view(), test.stride, alone.view());
      for (Index i = 0; i < alone.rows(); ++i) {
        for (Index j = 0; j < alone.cols(); ++j) ASSERT_EQ(alone(i, j), test.result().block(part)(i, j));
      }
    }
  }
}
TEST(Pool, Direct) {
  expect_pools(pool::direct, 1);
  expect_averages_huge_values_and_long_windows(pool::direct);
}
TEST(Pool, SimdAtEveryWidth) {
  for_each_simd_level([] {
    expect_pools(pool::simd, 1);
    expect_pools(pool::simd, 1000);  // A mean near a NaN is computed again, in another way.
    expect_averages_huge_values_and_long_windows(pool::simd);
  });
}

TEST(ConvCheck, FindsASkippedLastColumnAndRowAndAnEmptyPatchMatrix) {
  Random random(12);
  Case test(random, {3, 3}, {1, 1}, {9, 14});
  const auto failure = [&] {
    return test.check(conv::reference(test.filter.view(), 1), float_limit(9)).failure;
  };
  const auto convolve = [&](Shape part) {
    fill(test.result(), NAN);
    conv::direct(test.image.view(), test.filter.view(), test.stride, test.result().block(whole(part)));
  };
  convolve({9, 14});
  EXPECT_EQ(failure(), "");
  test.frame(4, 4) += 1e-4F;
  EXPECT_EQ(failure().find("element (4, 4), made by rank 2,"), 0U);
  convolve({9, 13});
  EXPECT_EQ(failure().find("element (0, 13)"), 0U);
  convolve({8, 14});
  EXPECT_EQ(failure().find("element (8, 0)"), 0U);
  fill(test.result(), 0.0F);
  EXPECT_EQ(failure().find("element (0, 0)"), 0U);
}

TEST(PoolCheck, FindsAMaximumThatStartedFromZeroAndADroppedNan) {
  Random random(13);
  Case test(random, {2, 2}, {2, 2}, {5, 5});
  const pool::Pooling pooling{{2, 2}, {2, 2}, pool::Operation::max};
  fill(test.image.view().block({{2, 4}, {6, 8}}), -0.5F);
  pool::direct(test.image.view(), pooling, test.result());
  EXPECT_TRUE(test.check(pool::reference(pooling), 0).passed());
  test.frame(1, 3) = 0;
  EXPECT_EQ(test.check(pool::reference(pooling), 0).failure.find("element (1, 3)"), 0U);
  test.image(1, 1) = NAN;
  EXPECT_EQ(test.check(pool::reference(pooling), 0).failure.find("element (0, 0)"), 0U);
}

TEST(PoolCheck, FindsASumThatOverflowedOrLostItsDigits) {
  Random random(17);
  const auto failure_of_plain_sum = [&](Shape window, float value) {
    Case test(random, window, window, {1, 1});
    fill(test.image.view(), value);
    float sum = 0;
    for (Index i = 0; i < test.image.size(); ++i) sum += value;
    test.frame(0, 0) = sum / static_cast<float>(test.image.size());
    const pool::Pooling pooling{window, window, pool::Operation::avg};
    return test.check(pool::reference(pooling), pool::error_limit(pooling)).failure;
  };
  EXPECT_EQ(failure_of_plain_sum({64, 64}, 0.1F), "");
  EXPECT_NE(failure_of_plain_sum({4, 4}, 1e38F).find("is inf but should be 9.9"), std::string::npos);
  EXPECT_NE(failure_of_plain_sum({512, 512}, 0.1F).find("but should be 0.1"), std::string::npos);
}

}  // namespace
}  // namespace kplab::test
