#include "core/partition.hpp"

#include <gtest/gtest.h>

#include "support/random_input.hpp"

namespace kplab::test {
namespace {

TEST(Partition, LeftoverRowsAreSpreadOneEach) {
  EXPECT_EQ(even_share({0, 10}, 4, 0), (Range{0, 3}));
  EXPECT_EQ(even_share({0, 10}, 4, 1), (Range{3, 6}));
  EXPECT_EQ(even_share({0, 10}, 4, 2), (Range{6, 8}));
  EXPECT_EQ(even_share({0, 10}, 4, 3), (Range{8, 10}));
  EXPECT_TRUE(even_share({0, 2}, 5, 4).empty());
}

TEST(Partition, TilesCoverEachElementOnceAndLeaveNobodyIdle) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Shape shape{random.between(1, 12), random.between(1, 12)};
    const Index parts = random.between(1, 16);
    std::vector<int> owners(shape.rows * shape.cols);
    Index busy = 0;
    for (Index part = 0; part < parts; ++part) {
      const Block tile = even_tile(whole(shape), parts, part);
      busy += tile.empty() ? 0 : 1;
      for (Index i = 0; i < shape.rows * shape.cols; ++i) {
        owners[i] += tile.contains(i / shape.cols, i % shape.cols) ? 1 : 0;
      }
    }
    EXPECT_EQ(owners, std::vector<int>(owners.size(), 1));
    EXPECT_EQ(busy, std::min(parts, shape.rows * shape.cols));
  }
}

TEST(Partition, WeightedSharesFollowTheWeightsButStarveNobody) {
  EXPECT_EQ(weighted_shares({0, 100}, {3, 1}), (std::vector<Range>{{0, 75}, {75, 100}}));
  EXPECT_EQ(weighted_shares({5, 15}, {1e-9, 1, 1e-9}), (std::vector<Range>{{5, 6}, {6, 14}, {14, 15}}));
  EXPECT_EQ(weighted_shares({0, 1}, {1, 5}), (std::vector<Range>{{0, 1}, {1, 1}}));
}

}  // namespace
}  // namespace kplab::test
