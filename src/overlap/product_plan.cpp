// gemm's pipeline. Each remote rank has a head and a tail of rows. While B is relayed from host to host in
// panels of k, the rank adds each panel's product to its head. With B complete, it takes its tail strip by
// strip, and the finished rows return while the next strip comes in.
#include "overlap/pipeline_plan.hpp"

namespace kplab {
namespace {

constexpr int matrix_a = 0;
constexpr int matrix_b = 1;
constexpr int matrix_c = 2;

// Every call of a tuned kernel repacks its operands, so thinner pieces than these run slowly.
constexpr Index thinnest_panel = 64;
constexpr Index widest_panel = 256;
constexpr Index thinnest_strip = 128;

struct RemoteRank {
  int rank;
  int host;
  Range head;
  std::vector<Range> strips;
};

std::vector<Range> strips_of(Range tail) {
  if (tail.empty()) return {};
  const Index count = std::min<Index>(ceil_div(tail.size(), thinnest_strip), strip_parts.size());
  return weighted_shares(tail, {strip_parts.begin(), strip_parts.begin() + count});
}

std::vector<Range> panels_of(Index k) {
  const std::vector<Range> even =
      pieces_of_at_most({0, k}, std::clamp(ceil_div(k, fewest_panels), thinnest_panel, widest_panel));
  std::vector<Range> panels = pieces_of_at_most(
      even.front(), std::max(thinnest_panel, ceil_div(even.front().size(), first_panel_pieces)));
  panels.insert(panels.end(), even.begin() + 1, even.end());
  return panels;
}

std::vector<RemoteRank> divide_remote_rows(Range rows, const ProductSplit& split, const Speeds& speeds) {
  const std::vector<int> ranks = speeds.remote_ranks();
  const std::vector<Range> bands = weighted_shares(rows, speeds.flops_per_s(ranks));
  std::vector<RemoteRank> remote;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    const Range head{bands[i].begin, bands[i].begin + bands[i].size() * split.head_rows / split.remote_rows};
    const Range tail{head.end, bands[i].end};
    remote.push_back({ranks[i], speeds.host_of_rank[ranks[i]], head, strips_of(tail)});
  }
  return remote;
}

void plan_heads(const std::vector<RemoteRank>& remote, Range cols, Index k, int hosts, PipelinePlan& plan) {
  for (const Range panel : panels_of(k)) {
    plan.relay(hosts, matrix_b, {panel, cols});
    for (const RemoteRank& worker : remote) {
      plan.send(0, worker.host, matrix_a, {worker.head, panel});
      if (!worker.head.empty()) plan.steps.push_back({worker.rank, {{worker.head, cols}, panel}});
    }
  }
  for (const RemoteRank& worker : remote) plan.send(worker.host, 0, matrix_c, {worker.head, cols});
}

void plan_tails(const std::vector<RemoteRank>& remote, Range cols, Index k, PipelinePlan& plan) {
  for (std::size_t turn = 0; turn < strip_parts.size(); ++turn) {
    for (const RemoteRank& worker : remote) {
      if (turn >= worker.strips.size()) continue;
      const Range strip = worker.strips[turn];
      plan.send(0, worker.host, matrix_a, {strip, {0, k}});
      const Index pieces = turn + 1 == worker.strips.size() ? last_strip_pieces : 1;
      for (const Range piece :
           pieces_of_at_most(cols, std::max(thinnest_strip, ceil_div(cols.size(), pieces)))) {
        plan.steps.push_back({worker.rank, {{strip, piece}, {0, k}}});
        plan.send(worker.host, 0, matrix_c, {strip, piece});
      }
    }
  }
}

/// The same plan for the transposed product, in which A and B swap roles.
PipelinePlan transposed(PipelinePlan plan) {
  const auto flip = [](Block& block) { std::swap(block.rows, block.cols); };
  for (Share& share : plan.shares) flip(share.where);
  for (Step& step : plan.steps) flip(step.task.output);
  for (Transfer& transfer : plan.transfers) {
    flip(transfer.block);
    if (transfer.matrix != matrix_c) transfer.matrix = transfer.matrix == matrix_a ? matrix_b : matrix_a;
  }
  return plan;
}

}  // namespace

PipelinePlan plan_product(const Product& product, const Speeds& speeds) {
  const Index m = product.m;
  const Index n = product.n;
  const Index k = product.k;
  if (n > m) return transposed(plan_product(Product(n, m, k), speeds));
  if (m < speeds.ranks()) return plan_tiny(product, speeds);

  const ProductSplit split = best_split(m, n, k, speeds);
  const Block corner{{m - split.remote_rows, m}, {0, split.remote_cols}};
  PipelinePlan plan;
  plan.predicted_seconds = split.predicted_seconds;
  plan.compute_on_root_host(product, {{0, corner.rows.begin}, {0, n}}, speeds);
  plan.compute_on_root_host(product, {corner.rows, {corner.cols.end, n}}, speeds);

  const std::vector<RemoteRank> remote = divide_remote_rows(corner.rows, split, speeds);
  for (const RemoteRank& worker : remote) {
    const Index end = worker.strips.empty() ? worker.head.end : worker.strips.back().end;
    plan.shares.push_back({worker.rank, {{worker.head.begin, end}, corner.cols}});
  }
  plan_heads(remote, corner.cols, k, speeds.hosts(), plan);
  plan_tails(remote, corner.cols, k, plan);
  return plan;
}

}  // namespace kplab
