// Every output is held to the check's limit, against sums in double.
#include "gpu/support.hpp"
#include "problems/conv/command.hpp"

namespace kplab::test {
namespace {

class GpuConvShapes : public testing::Test {
 protected:
  void expect_right(Shape shape, Shape window, Shape stride) {
    SCOPED_TRACE(testing::Message() << shape.rows << "x" << shape.cols << " outputs, filter " << window.rows
                                    << "x" << window.cols << ", stride " << stride.rows << "x"
                                    << stride.cols);
    const auto image = random_.matrix((shape.rows - 1) * stride.rows + window.rows,
                                      (shape.cols - 1) * stride.cols + window.cols);
    const auto filter = random_.matrix(window.rows, window.cols);
    auto out = nan_matrix(shape.rows, shape.cols);
    convolve_(image.view(), filter.view(), stride, out.view());

    double worst = 0;
    for (Index i = 0; i < shape.rows; ++i) {
      for (Index j = 0; j < shape.cols; ++j) {
        double sum = 0;
        double magnitude = 0;
        for (Index u = 0; u < window.rows; ++u) {
          for (Index v = 0; v < window.cols; ++v) {
            const double term = double{filter(u, v)} * image(i * stride.rows + u, j * stride.cols + v);
            sum += term;
            magnitude += std::abs(term);
          }
        }
        worst = std::max(worst, float_error(out(i, j), sum, magnitude));
      }
    }
    EXPECT_LE(worst, float_limit(window.rows * window.cols));
  }

  Random random_{8};
  Surroundings around_;
  conv::LocalConv convolve_ = around_.make(conv::implementations(), "cuda");
};

TEST_F(GpuConvShapes, EveryFilterUpTo18By18) {
  for (Index rows = 1; rows <= 18; ++rows) {
    for (Index cols = 1; cols <= 18; ++cols)
      expect_right({random_.between(1, 19), random_.between(1, 23)}, {rows, cols}, {1, 1});
  }
}

TEST_F(GpuConvShapes, EveryStrideUpTo6By6) {
  for (Index rows = 1; rows <= 6; ++rows) {
    for (Index cols = 1; cols <= 6; ++cols) {
      for (Index width = 1; width <= 10; ++width)
        expect_right({random_.between(1, 11), random_.between(1, 23)}, {random_.between(1, 21), width},
                     {rows, cols});
    }
  }
}

TEST_F(GpuConvShapes, SeveralBlocksAndLongSides) {
  expect_right({67, 1031}, {9, 9}, {1, 1});
  expect_right({35, 261}, {11, 6}, {2, 2});
  expect_right({2053, 3}, {8, 13}, {1, 1});
  expect_right({1, 5003}, {1, 31}, {1, 1});
  expect_right({5, 7}, {101, 67}, {1, 1});
  expect_right({1, 1}, {1, 2001}, {1, 1});
  expect_right({1, 9}, {9, 9}, {max_extent, 1});
}

}  // namespace
}  // namespace kplab::test
