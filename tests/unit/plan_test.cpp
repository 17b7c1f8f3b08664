// Who computes what and who sends what are pure functions, so these tests need no mpiexec.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

#include "algorithms/summa.hpp"
#include "overlap/pipeline_plan.hpp"
#include "support/random_input.hpp"

namespace kplab::test {
namespace {

Speeds gigabit(const std::vector<int>& ranks_of_host, double flops_per_s = 50e9) {
  Speeds speeds{{}, {}, 120e6};
  for (std::size_t host = 0; host < ranks_of_host.size(); ++host) {
    speeds.host_of_rank.insert(speeds.host_of_rank.end(), ranks_of_host[host], static_cast<int>(host));
  }
  speeds.flops_per_s_of_rank.assign(speeds.host_of_rank.size(), flops_per_s);
  return speeds;
}

/// How many times each element of one matrix enters `host`.
std::map<std::pair<Index, Index>, int> arrivals(const PipelinePlan& plan, int host, int matrix) {
  std::map<std::pair<Index, Index>, int> count;
  for (const Transfer& transfer : plan.transfers) {
    if (transfer.to_host != host || transfer.matrix != matrix) continue;
    for (Index i = transfer.block.rows.begin; i < transfer.block.rows.end; ++i) {
      for (Index j = transfer.block.cols.begin; j < transfer.block.cols.end; ++j) ++count[{i, j}];
    }
  }
  return count;
}

void expect_sound(const Computation& computation, const PipelinePlan& plan, const Speeds& speeds) {
  double flops = 0;
  std::set<int> busy;
  for (const Step& step : plan.steps) {
    flops += computation.flops(step.task);
    busy.insert(step.rank);
  }
  const Shape output = computation.output_shape();
  EXPECT_EQ(flops, computation.flops(computation.complete(whole(output))));
  EXPECT_EQ(static_cast<Index>(busy.size()), std::min<Index>(speeds.ranks(), output.rows * output.cols));
  for (int host = 0; host < speeds.hosts(); ++host) {
    for (int matrix = 0; matrix <= static_cast<int>(computation.input_shapes().size()); ++matrix) {
      int most = 1;
      for (const auto& [place, times] : arrivals(plan, host, matrix)) most = std::max(most, times);
      EXPECT_EQ(most, 1) << "matrix " << matrix << " enters host " << host << " twice";
    }
  }
}

double share_of(const PipelinePlan& plan, int rank) {
  double elements = 0;
  for (const Share& share : plan.shares) elements += share.rank == rank ? share.where.shape().elements() : 0;
  return elements;
}

TEST(PipelinePlan, EveryRankWorksAndNothingEntersAHostTwice) {
  Random random(21);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<int> hosts(random.between(1, 4));
    for (int& ranks : hosts) ranks = static_cast<int>(random.between(1, 3));
    const Speeds speeds = gigabit(hosts, trial % 2 == 0 ? 50e9 : 1e7);
    const Shape shape{random.between(1, 30), random.between(1, 30)};
    const Product product(shape.rows, shape.cols, random.between(1, 90));
    expect_sound(product, plan_product(product, speeds), speeds);

    Stencil stencil;
    stencil.window = {random.between(1, 7), random.between(1, 3)};
    stencil.stride = {random.between(1, 3), 1};
    stencil.image = {shape.rows + 6, shape.cols + 2};
    stencil.channels = random.between(1, 3);
    expect_sound(stencil, plan_stencil(stencil, speeds), speeds);
  }
}

TEST(PipelinePlan, RankZerosLinkCarriesBOnceHoweverManyHosts) {
  const Product product(4024, 4024, 4024);
  double sent = 0;
  for (const Transfer& transfer : plan_product(product, gigabit(std::vector<int>(8, 4), 5e9)).transfers) {
    if (transfer.from_host == 0 && transfer.matrix == 1) sent += transfer.block.shape().elements();
  }
  EXPECT_GT(sent, 0);
  EXPECT_LE(sent, 4024.0 * 4024);
}

TEST(PipelinePlan, SharesFollowTheSpeedOfTheLinkAndOfEachHost) {
  const Product product(4024, 4024, 4024);
  Speeds speeds = gigabit({1, 1, 1}, 10e9);
  speeds.flops_per_s_of_rank[2] *= 2;
  const PipelinePlan plan = plan_product(product, speeds);
  EXPECT_NEAR(share_of(plan, 2) / share_of(plan, 1), 2, 0.01);
  speeds.link_bytes_per_s /= 20;
  EXPECT_LT(share_of(plan_product(product, speeds), 1), 0.7 * share_of(plan, 1));
}

TEST(PipelinePlan, TwoHostsComeNearTheLimitsOfTheirCoresAndOfTheLink) {
  const Product product(4024, 4024, 4024);
  const double flops = 2 * std::pow(4024.0, 3);
  const auto speed_up = [&](double flops_per_s) {
    return flops / flops_per_s / plan_product(product, gigabit({1, 1}, flops_per_s)).predicted_seconds;
  };
  EXPECT_GT(speed_up(35e9), 1.95);
  EXPECT_LT(speed_up(35e9), 2);
  // docs/schedules.md derives the link's limit.
  const double limit = (1 + std::hypot(1, flops / 190e9 * 30e6 / 4024 / 4024)) / 2;
  EXPECT_GT(speed_up(190e9), 0.97 * limit);
  EXPECT_LT(speed_up(190e9), limit);
}

TEST(Summa, PicksASquarishGridThatKeepsRanksBusy) {
  EXPECT_EQ(summa_grid(4024, 4024, 4), (Shape{2, 2}));
  EXPECT_EQ(summa_grid(4024, 4024, 6), (Shape{3, 2}));
  EXPECT_EQ(summa_grid(4024, 4024, 7), (Shape{7, 1}));
  EXPECT_EQ(summa_grid(1, 4024, 4), (Shape{1, 4}));
}

TEST(Summa, PanelsEndWhereverAnOwnerChanges) {
  EXPECT_EQ(summa_panels(12, {3, 2}), (std::vector<Range>{{0, 4}, {4, 6}, {6, 8}, {8, 12}}));
  EXPECT_EQ(summa_panels(1, {3, 3}), (std::vector<Range>{{0, 1}}));
}

}  // namespace
}  // namespace kplab::test
