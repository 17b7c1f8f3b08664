#include "kernels/gemm/gemm.hpp"

#include <gtest/gtest.h>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#include "kernels/gemm/packed.hpp"
#include "kernels/gemm/shapes.hpp"
#include "run/verdict.hpp"
#include "support/random_input.hpp"
#include "support/simd_levels.hpp"

namespace kplab::test {
namespace {

using Kernel = std::function<void(ConstFloatView, ConstFloatView, FloatView, Update)>;

/// Strided views within larger matrices, both kinds of update, and a guard frame around c.
void expect_product(const Kernel& kernel, Index m, Index n, Index k, Random& random, double slack = 1) {
  SCOPED_TRACE(testing::Message() << m << " x " << n << " x " << k);
  const Matrix<float> a_frame = random.matrix(m, k + 3);
  const Matrix<float> b_frame = random.matrix(k, n + 5);
  const ConstFloatView a = a_frame.view().col_band({2, k + 2});
  const ConstFloatView b = b_frame.view().col_band({1, n + 1});
  const Block inside{{1, m + 1}, {1, n + 1}};
  const Matrix<float> before = random.matrix(m + 2, n + 2);
  Matrix<float> added(before.shape());
  copy(before.view(), added.view());
  Matrix<float> replaced = nan_matrix(m + 2, n + 2);
  kernel(a, b, added.view().block(inside), Update::accumulate);
  kernel(a, b, replaced.view().block(inside), Update::overwrite);

  Index wrong = 0;
  for (Index i = 0; i < m + 2; ++i) {
    for (Index j = 0; j < n + 2; ++j) {
      if (!inside.contains(i, j)) {
        wrong += added(i, j) != before(i, j) || !std::isnan(replaced(i, j)) ? 1 : 0;
        continue;
      }
      double exact = 0;
      double magnitude = 1;
      const float* a_row = a.row(i - 1);
      for (Index t = 0; t < k; ++t) {
        const double term = static_cast<double>(a_row[t]) * b.data[t * b.stride + j - 1];
        exact += term;
        magnitude += term < 0 ? -term : term;
      }
      const double allowed = slack * float_limit(k) * magnitude;
      const bool right = std::abs(replaced(i, j) - exact) <= allowed &&
                         std::abs(added(i, j) - before(i, j) - exact) <= allowed;
      wrong += right ? 0 : 1;
    }
  }
  EXPECT_EQ(wrong, 0);
}

void expect_all_shapes(const Kernel& kernel, double slack = 1) {
  Random random(7);
  for (int trial = 0; trial < 12; ++trial) {
    const Index m = random.between(1, 40);
    const Index n = random.between(1, 110);
    expect_product(kernel, m, n, random.between(1, 70), random, slack);
  }
  // Past every panel and block size, one side at a time.
  expect_product(kernel, 1, 1, 4024, random, slack);
  expect_product(kernel, 3, 5, 4000, random, slack);
  expect_product(kernel, 4301, 2, 3, random, slack);
  expect_product(kernel, 9, 2101, 5, random, slack);
  expect_product(kernel, 17, 101, 1031, random, slack);
}

TEST(Gemm, Serial) {
  expect_all_shapes(gemm::serial);
}
TEST(Gemm, Openmp) {
  expect_all_shapes(gemm::openmp);
}
TEST(Gemm, Blocked) {
  expect_all_shapes(gemm::blocked);
}
TEST(Gemm, Registers) {
  expect_all_shapes(gemm::registers);
}
TEST(Gemm, Blas) {
  expect_all_shapes(gemm::blas);
}

TEST(Gemm, SimdAtEveryWidth) {
  for_each_simd_level([] { expect_all_shapes(gemm::simd); });
}

// `simd` chooses by shape, but each of its three ways must be right for any shape.
void packed(ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
  gemm::packed_product({{a}}, {{b}}, {{c, 1, update}});
}

TEST(Gemm, EachWayOfSimdAtEveryWidth) {
  for (const auto kernel : {packed, gemm::in_place, gemm::dot_products, gemm::row_sums}) {
    for_each_simd_level([&] {
      expect_all_shapes(kernel);
      Random random(10);
      for (Index n = 1; n <= 81; n += 4) expect_product(kernel, 1 + n % 13, n, 5 + n % 19, random);
      expect_product(kernel, 19, 1101, 263, random);  // b is copied, in several blocks
      expect_product(kernel, 5, 3, 4200, random);
      expect_product(kernel, 1, 4501, 131, random);  // b is larger than the second-level cache
    });
  }
}

TEST(Gemm, SimdWithColumnsLeftOver) {
  for_each_simd_level([] {
    Random random(11);
    for (const Index n : {1, 2, 17, 34, 65}) expect_product(gemm::simd, 43, n, 150, random);
  });
}

TEST(Gemm, DotProductsWithNoGapsBetweenTheRowsOfB) {
  const auto without_gaps = [](ConstFloatView a, ConstFloatView b, FloatView c, Update update) {
    Matrix<float> dense(b.shape());
    copy(b, dense.view());
    gemm::dot_products(a, dense.view(), c, update);
  };
  for_each_simd_level([&] {
    Random random(13);
    for (Index n = 1; n <= gemm::most_shuffled_cols + 1; ++n) {
      for (const Index k : {3, 77, 4205}) expect_product(without_gaps, 5, n, k, random);
    }
  });
}

/// A matrix of ones whose last element is the last that may be touched.
class AtEndOfMemory {
 public:
  AtEndOfMemory(Index rows, Index cols)
      : bytes_(round_up(rows * cols * sizeof(float), page_) + page_),
        memory_(static_cast<char*>(
            mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
        view_{reinterpret_cast<float*>(memory_ + bytes_ - page_) - rows * cols, rows, cols, cols} {
    EXPECT_EQ(mprotect(memory_ + bytes_ - page_, page_, PROT_NONE), 0);
    fill(view_, 1.0F);
  }
  AtEndOfMemory(const AtEndOfMemory&) = delete;
  ~AtEndOfMemory() { munmap(memory_, bytes_); }
  FloatView view() const { return view_; }

 private:
  Index page_ = sysconf(_SC_PAGESIZE);
  Index bytes_;
  char* memory_;
  FloatView view_;
};

TEST(Gemm, SimdTouchesNothingPastAMatrix) {
  for_each_simd_level([] {
    for (const auto kernel : {packed, gemm::in_place, gemm::dot_products, gemm::row_sums}) {
      for (const auto& [m, n, k] :
           std::vector<std::array<Index, 3>>{{1, 1, 20}, {7, 3, 24}, {4, 17, 8}, {6, 67, 5}, {18, 99, 204}}) {
        const AtEndOfMemory a(m, k), b(k, n), c(m, n);
        kernel(a.view(), b.view(), c.view(), Update::accumulate);
        EXPECT_EQ(std::count(c.view().data, c.view().data + m * n, static_cast<float>(k + 1)), m * n);
      }
    }
  });
}

TEST(Gemm, SimdKeepsANanInItsOwnColumn) {
  for_each_simd_level([] {
    Random random(12);
    const Matrix<float> a = random.matrix(7, 30);
    Matrix<float> b = random.matrix(30, 19);
    Matrix<float> c(7, 19);
    b(5, 0) = NAN;  // A vector at the end of row 4 reaches it.
    gemm::in_place(a.view(), b.view(), c.view(), Update::overwrite);
    for (Index i = 0; i < c.size(); ++i) EXPECT_EQ(std::isnan(c.data()[i]), i % 19 == 0);
  });
}

TEST(Gemm, SimdOnAnyNumberOfThreads) {
  const int usual = omp_get_max_threads();
  Random random(8);
  for (const int threads : {1, 3, 5}) {
    omp_set_num_threads(threads);
    for (const auto kernel : {gemm::simd, packed}) {
      expect_product(kernel, 131, 53, 97, random);
      expect_product(kernel, 7, 1201, 67, random);
    }
    expect_product(gemm::simd, 3, 2, 100003, random);  // Some threads get nothing.
  }
  omp_set_num_threads(usual);
}

TEST(Gemm, StrassenAtEachDepth) {
  expect_all_shapes(gemm::strassen, 4);
  expect_all_shapes([](auto... operands) { gemm::strassen_levels(operands..., 2); }, 16);
}

TEST(Gemm, StrassenKeepsANanInItsOwnRow) {
  Random random(9);
  Matrix<float> a = random.matrix(8, 8);
  const Matrix<float> b = random.matrix(8, 8);
  Matrix<float> c(8, 8);
  a(2, 3) = NAN;
  gemm::strassen(a.view(), b.view(), c.view(), Update::overwrite);
  for (Index i = 0; i < c.size(); ++i) EXPECT_EQ(std::isnan(c.data()[i]), i / 8 == 2);
}

}  // namespace
}  // namespace kplab::test
