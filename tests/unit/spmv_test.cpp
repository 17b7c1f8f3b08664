#include <gtest/gtest.h>

#include "kernels/spmv/local.hpp"
#include "problems/spmv/check.hpp"
#include "problems/spmv/structure.hpp"
#include "support/random_sparse.hpp"
#include "support/simd_levels.hpp"

namespace kplab::spmv {
namespace {

std::vector<SparseFormat> all_formats() {
  return {SparseFormat::csr, SparseFormat::dia, SparseFormat::ell};
}

Matrix<double> multiply(const CsrMatrix& a, SparseFormat format, View<const double> x) {
  Matrix<double> y(a.shape.rows, x.cols);
  fill(y.view(), NAN);
  const SparseMatrix stored(a.view(), {0, a.shape.cols}, format);
  if (format == SparseFormat::csr) multiply_csr(std::get<CsrView>(stored.view()), x, y.view());
  if (format == SparseFormat::dia) multiply_dia(std::get<DiaView>(stored.view()), x, y.view());
  if (format == SparseFormat::ell) multiply_ell(std::get<EllView>(stored.view()), x, y.view());
  return y;
}

/// Against a sum over the entries as they were listed, which never passes through CSR.
void expect_right_in_every_format(Shape shape, const std::vector<SparseEntry>& entries,
                                  View<const double> x) {
  Matrix<double> expected(shape.rows, x.cols);
  fill(expected.view(), 0);
  for (const SparseEntry& entry : entries) {
    for (Index j = 0; j < x.cols; ++j) expected(entry.row, j) += entry.value * x(entry.col, j);
  }
  const CsrMatrix a = to_csr(shape, entries);
  test::for_each_simd_level([&] {
    for (const SparseFormat format : all_formats()) {
      const Matrix<double> y = multiply(a, format, x);
      for (Index k = 0; k < y.size(); ++k) {
        const double is = y.data()[k];
        const double should = expected.data()[k];
        ASSERT_TRUE(std::isnan(should) ? std::isnan(is) : is == should || std::abs(is - should) < 1e-12)
            << name(format) << ", element " << k << ": " << is << " for " << should;
      }
    }
  });
}

/// Random entries moved to within three places of the diagonal.
std::vector<SparseEntry> random_band(test::Random& random, Index side) {
  std::vector<SparseEntry> entries = test::random_entries(random, {side, 7}, 3 * side);
  for (SparseEntry& entry : entries) entry.col = std::clamp<Column>(entry.row + entry.col - 3, 0, side - 1);
  return entries;
}

TEST(Spmv, EveryFormatMultipliesRandomShapes) {
  test::Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Shape shape{random.between(1, 150), random.between(1, 150)};
    const Matrix<double> x = random.matrix<double>(shape.cols, trial % 2 == 0 ? 1 : random.between(2, 11));
    expect_right_in_every_format(shape, test::random_entries(random, shape, trial * trial / 4), x.view());
  }
}

TEST(Spmv, ThreadsShareALargeBand) {
  test::Random random(2);
  const int threads_before = omp_get_max_threads();
  omp_set_num_threads(3);
  for (const Index x_cols : {1, 3}) {
    constexpr Index side = 10'007;
    expect_right_in_every_format({side, side}, random_band(random, side),
                                 random.matrix<double>(side, x_cols).view());
  }
  omp_set_num_threads(threads_before);
}

TEST(Spmv, PaddingIgnoresAnInfinityButAnExplicitZeroDoesNot) {
  test::Random random(3);
  for (const Index x_cols : {1, 2}) {
    constexpr Index side = 200;
    std::vector<SparseEntry> entries = random_band(random, side);
    std::erase_if(entries, [](const SparseEntry& entry) { return entry.col == 70; });
    entries.insert(entries.end(), {{69, 70, 0.0}, {70, 70, -0.0}, {71, 70, -2}});
    Matrix<double> x = random.matrix<double>(side, x_cols);
    x(70, 0) = INFINITY;
    x(0, 0) = NAN;
    expect_right_in_every_format({side, side}, entries, x.view());
  }
}

TEST(Spmv, CsrIsSortedWithDuplicatesSummedAndZerosKept) {
  const CsrMatrix a = to_csr({4, 3}, {{2, 2, 1}, {0, 1, 0}, {2, 0, 5}, {2, 2, 3}});
  EXPECT_EQ(test::listed(a.view()), (test::EntryList{{0, 1, 0}, {2, 0, 5}, {2, 2, 4}}));
}

TEST(Spmv, TheLaplaciansFormulasDescribeItsRows) {
  for (Index side = 1; side <= 6; ++side) {
    const Laplacian grid{side};
    const CsrMatrix a = grid.make_rows({0, grid.points()});
    for (const SparseFormat format : all_formats()) {
      EXPECT_EQ(grid.structure().layout(format).count, Structure::of(a.view()).layout(format).count);
    }
    for (Index begin = 0; begin <= grid.points(); ++begin) {
      EXPECT_EQ(grid.entries_before(begin), a.row_starts(0, begin));
      for (Index end = begin; end <= grid.points(); ++end) {
        const CsrView band = a.view().row_band({begin, end});
        EXPECT_EQ(grid.needed_columns({begin, end}), needed_columns(band));
        EXPECT_EQ(test::listed(grid.make_rows({begin, end}).view()), test::listed(band));
      }
    }
  }
}

TEST(Spmv, RowsAreSplitByTheirEntries) {
  const auto split = [](const std::vector<Index>& starts, Index parts) {
    return split_by_entries(
        static_cast<Index>(starts.size()) - 1, [&](Index i) { return starts.at(i); }, parts);
  };
  EXPECT_EQ(split({0, 100, 101, 102, 103, 104}, 3), (std::vector<Range>{{0, 1}, {1, 3}, {3, 5}}));
  EXPECT_EQ(split({0, 0, 0, 0, 0}, 2), (std::vector<Range>{{0, 2}, {2, 4}}));

  test::Random random(4);
  for (int trial = 0; trial < 300; ++trial) {
    constexpr Index longest = 20;
    const Index rows = random.between(1, trial + 1);
    const Index parts = random.between(1, 9);
    std::vector<Index> starts{0};
    for (Index i = 0; i < rows; ++i)
      starts.push_back(starts.back() + random.between(0, i < rows / 2 ? longest : 2));
    const std::vector<Range> bands = split(starts, parts);
    ASSERT_EQ(static_cast<Index>(bands.size()), parts);
    Index next = 0;
    for (const Range band : bands) {
      EXPECT_EQ(band.begin, next);
      EXPECT_GE(band.size(), rows >= parts ? 1 : 0);
      EXPECT_LE(starts[band.end] - starts[band.begin], starts.back() / parts + longest);
      next = band.end;
    }
    EXPECT_EQ(next, rows);
  }
}

TEST(Spmv, AutoFollowsTheStructure) {
  const auto chosen = [](const Structure& structure) {
    return choose_format(structure, all_formats()).format;
  };
  EXPECT_EQ(chosen(Laplacian{100}.structure()), SparseFormat::dia);
  EXPECT_EQ(chosen({{1000, 1000}, 4000, 1500, 4}), SparseFormat::ell);
  EXPECT_EQ(chosen({{1000, 1000}, 4000, 1500, 30}), SparseFormat::csr);
  EXPECT_EQ(chosen({{1000, 1000}, 30000, 1500, 30}), SparseFormat::csr);
  EXPECT_EQ(chosen({{1000, 1000}, 0, 0, 0}), SparseFormat::csr);
}

TEST(Spmv, TheCheckFailsEachKindOfWrongElement) {
  test::Random random(5);
  const CsrMatrix a = Laplacian{9}.make_rows({0, 81});
  const Matrix<double> x = random.matrix<double>(81, 2);
  for (const double error : {0.0, 1e-12, double{NAN}, double{INFINITY}}) {
    Matrix<double> y = multiply(a, SparseFormat::dia, x.view());
    y(80, 1) += error;
    Verdict verdict{error_limit(5)};
    check_rows({a.view(), x.view(), 0, y.view(), 100, 3}, verdict);
    EXPECT_EQ(verdict.passed(), error == 0);
    EXPECT_EQ(verdict.failure.starts_with("element (180, 1), made by rank 3"), error != 0) << verdict.failure;
  }
}

TEST(Spmv, TheCheckAcceptsOnlyTheNanOrInfThatTheInputImplies) {
  const auto passes = [](double entry, double x, double y) {
    const CsrMatrix a = to_csr({1, 1}, {{0, 0, entry}});
    Verdict verdict{error_limit(1)};
    check_rows({a.view(), as_row(&x, 1), 0, as_row(&y, 1), 0, 0}, verdict);
    return verdict.passed();
  };
  EXPECT_TRUE(passes(0, INFINITY, NAN));
  EXPECT_FALSE(passes(0, INFINITY, 0));
  EXPECT_TRUE(passes(-1, INFINITY, -INFINITY));
  EXPECT_FALSE(passes(-1, INFINITY, INFINITY));
  EXPECT_TRUE(passes(1e300, 1e300, INFINITY));
  EXPECT_FALSE(passes(1e300, 1e300, 0));
}

TEST(Spmv, TheCheckStillJudgesWhereItsOwnSumWouldOverflow) {
  const auto passes = [](const std::vector<double>& row, double y) {
    const CsrMatrix a = to_csr(as_row(row.data(), 4));
    const std::vector<double> x(4, 1);
    Verdict verdict{error_limit(4)};
    check_rows({a.view(), {x.data(), 4, 1, 1}, 0, as_row(&y, 1), 0, 0}, verdict);
    return verdict.passed();
  };
  EXPECT_TRUE(passes({-1.5e308, -1.5e308, 1.5e308, 1e308}, -5e307));
  EXPECT_FALSE(passes({-1.5e308, -1.5e308, 1.5e308, 1e308}, 0));
  EXPECT_TRUE(passes({1e308, -1e308, 1e308, -1e308}, 0));
  EXPECT_FALSE(passes({1e308, -1e308, 1e308, -1e308}, 1e300));
}

}  // namespace
}  // namespace kplab::spmv
