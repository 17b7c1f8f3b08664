// NaN, Inf and irregular structure, which generated input never has, against the CPU's kernels.
#include "gpu/support.hpp"
#include "kernels/conv/conv.hpp"
#include "kernels/spmv/local.hpp"
#include "problems/conv/command.hpp"
#include "problems/pool/command.hpp"
#include "problems/spmv/job.hpp"
#include "problems/vector/job.hpp"

namespace kplab::test {
namespace {

template <class T>
Index differences(const Matrix<T>& ours, const Matrix<T>& theirs, double tolerance) {
  Index count = 0;
  for (Index i = 0; i < ours.size(); ++i) {
    const T x = ours.data()[i];
    const T y = theirs.data()[i];
    if (x != y && !(std::abs(x - y) <= tolerance) && !(std::isnan(x) && std::isnan(y))) ++count;
  }
  return count;
}

template <class T>
void plant_special_values(Matrix<T>& matrix, Random& random) {
  for (const T value : {NAN, INFINITY, -INFINITY})
    matrix.data()[random.between(0, matrix.size() - 1)] = value;
}

/// An image that holds exactly the windows of `output`.
Matrix<float> image_for(Shape output, Shape window, Shape stride, Random& random) {
  auto image = random.matrix((output.rows - 1) * stride.rows + window.rows,
                             (output.cols - 1) * stride.cols + window.cols);
  plant_special_values(image, random);
  return image;
}

struct Sliding {
  Shape window;
  Shape stride;
};
constexpr std::array<Sliding, 10> slidings{{{{9, 9}, {1, 1}},
                                            {{2, 11}, {1, 2}},
                                            {{3, 3}, {1, 1}},
                                            {{5, 5}, {1, 1}},
                                            {{7, 7}, {1, 1}},
                                            {{1, 1}, {1, 1}},
                                            {{3, 5}, {2, 1}},
                                            {{4, 4}, {4, 4}},
                                            {{5, 8}, {2, 4}},
                                            {{2, 4}, {3, 5}}}};

TEST(GpuConv, AgreesWithTheCpuAroundNanAndInf) {
  Random random(4);
  for (const auto& [window, stride] : slidings) {
    for (const Index cols : {1, 6, 11, 512, 517}) {
      const Shape shape{random.between(5, 14), cols};
      Framed image(image_for(shape, window, stride, random).view());
      const auto filter = random.matrix(window.rows, window.cols);
      Matrix<float> ours(shape);
      Matrix<float> theirs(shape);
      Surroundings around;
      around.make(conv::implementations(), "cuda")(image.view(), filter.view(), stride, ours.view());
      conv::direct(image.view(), filter.view(), stride, theirs.view());
      EXPECT_EQ(differences(ours, theirs, 1e-5), 0) << window.rows << "x" << window.cols << ", " << cols;
    }
  }
}

TEST(GpuPool, AgreesWithTheCpuAroundNanAndInf) {
  Random random(5);
  for (const auto& [window, stride] : slidings) {
    for (const pool::Operation operation : {pool::Operation::max, pool::Operation::avg}) {
      const Shape shape{random.between(1, 9), random.between(1, 600)};
      Framed image(image_for(shape, window, stride, random).view());
      const pool::Pooling pooling{window, stride, operation};
      Matrix<float> ours(shape);
      Matrix<float> theirs(shape);
      Surroundings around;
      around.make(pool::implementations(), "cuda")(image.view(), pooling, ours.view());
      pool::direct(image.view(), pooling, theirs.view());
      EXPECT_EQ(differences(ours, theirs, operation == pool::Operation::max ? 0 : 1e-6), 0)
          << window.rows << "x" << window.cols;
    }
  }
}

/// Rows of any length up to `longest`, empty ones too.
CsrMatrix ragged(Shape shape, Index longest, Random& random) {
  std::vector<SparseEntry> entries;
  for (Column row = 0; row < shape.rows; ++row) {
    const auto values = random.matrix<double>(1, random.between(0, longest));
    for (Index k = 0; k < values.size(); ++k) {
      entries.push_back({row, static_cast<Column>(random.between(0, shape.cols - 1)), values(0, k)});
    }
  }
  return to_csr(shape, entries);
}

void expect_every_format_agrees(const CsrMatrix& a, const Matrix<double>& x) {
  Matrix<double> theirs(a.shape.rows, x.cols());
  spmv::multiply_csr(a.view(), x.view(), theirs.view());
  for (const std::string& name : gpu_names(spmv::implementations())) {
    Surroundings around;
    const auto row = choose_implementation(spmv::implementations(), name, around.context);
    for (const SparseFormat format : row.formats) {
      const SparseMatrix converted(a.view(), {0, a.shape.cols}, format);
      Matrix<double> ours(theirs.shape());
      row.make(around.context)(converted.view(), x.view(), ours.view());
      EXPECT_EQ(differences(ours, theirs, 1e-12), 0) << name << ", format " << static_cast<int>(format);
    }
  }
}

TEST(GpuSpmv, AgreesWithTheCpuOnRaggedRowsAndSeveralColumns) {
  Random random(6);
  for (const Shape shape : {Shape{1, 1}, Shape{131, 517}, Shape{301, 77}}) {
    for (const Index longest : {0, 5, 60, 300}) {
      for (const Index x_cols : {1, 3, 33}) {
        SCOPED_TRACE(testing::Message()
                     << shape.rows << " rows of up to " << longest << ", " << x_cols << " columns");
        auto x = random.matrix<double>(shape.cols, x_cols);
        if (shape.cols > 1) plant_special_values(x, random);
        expect_every_format_agrees(ragged(shape, longest, random), x);
      }
    }
  }
}

TEST(GpuVector, SquaresBeyondFloatsRangeStillAddUp) {
  const auto table = vector::implementations(vector::Operation::sumsq);
  for (const std::string& name : gpu_names(table)) {
    Surroundings around;
    const auto sum = around.make(table, name);
    const auto sumsq = [&](Index n, float value) {
      const std::vector<float> a(n, value);
      return sum(vector::Operation::sumsq, {a.data(), nullptr, nullptr, n});
    };
    // The NaNs stay on the card, just past the end of the shorter vectors.
    EXPECT_TRUE(std::isnan(sumsq(1100, NAN))) << name;
    EXPECT_EQ(sumsq(1001, 0x1p100F), 1001 * 0x1p200) << name;
    EXPECT_EQ(sumsq(1002, 0x1p-140F), 1002 * 0x1p-280) << name;
  }
}

}  // namespace
}  // namespace kplab::test
