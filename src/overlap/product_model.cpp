// The cost model of gemm under `--schedule overlap`: bytes over the link, operations over the cores.
#include <algorithm>
#include <limits>

#include "overlap/pipeline_plan.hpp"

namespace kplab {
namespace {

/// The kernel reads and packs all of B again for each strip. Memory sets that speed, not the core.
constexpr double repacked_elements_per_s = 2e9;

struct Rates {
  explicit Rates(const Speeds& speeds)
      : root_host(speeds.total_flops_per_s(speeds.root_host_ranks())),
        remote(speeds.total_flops_per_s(speeds.remote_ranks())),
        link(speeds.link_bytes_per_s / sizeof(float)) {}

  double root_host;  // operations a second
  double remote;
  double link;  // elements a second, each way
};

double predict(double m, double n, double k, const ProductSplit& split, const Rates& rates) {
  const auto cols = static_cast<double>(split.remote_cols);
  const auto rows = static_cast<double>(split.remote_rows);
  const auto head = static_cast<double>(split.head_rows);
  const double tail = rows - head;
  const double root_host = 2 * k * (m * n - rows * cols) / rates.root_host;
  if (split.remote_rows == 0) return root_host;

  // First B and the head's rows of A go out, and each panel is multiplied once it is there.
  const double head_in = k * (cols + head) / rates.link;
  const double head_work = 2 * k * head * cols / rates.remote;
  const double panel_in = head_in / fewest_panels;
  const double panel_work = head_work / fewest_panels;
  // The last panel must have arrived; so must the second, before which only the first gives work.
  double computed = std::max({head_in + panel_work, 2 * panel_in + head_work - panel_work,
                              panel_in / first_panel_pieces + head_work});

  // Then the tail's strips go out while finished rows return. The link carries both at once.
  double arrived = head_in;
  double returned = computed + head * cols / rates.link;
  for (std::size_t i = 0; i < strip_parts.size() && tail > 0; ++i) {
    const double strip = tail * strip_parts[i];
    const double work = 2 * k * strip * cols / rates.remote + k * cols / repacked_elements_per_s;
    const double out = strip * cols / rates.link;
    const double pieces = i + 1 == strip_parts.size() ? last_strip_pieces : 1;
    arrived += k * strip / rates.link;
    const double start = std::max(computed, arrived);
    computed = start + work;
    returned = std::max(std::max(returned, start + work / pieces) + out, computed + out / pieces);
  }
  return std::max(root_host, returned);
}

}  // namespace

ProductSplit best_split(Index m, Index n, Index k, const Speeds& speeds) {
  constexpr Index col_steps = 32;
  constexpr Index row_steps = 128;
  constexpr Index head_steps = 16;
  const auto fewest_rows = static_cast<Index>(speeds.remote_ranks().size());
  const Index most_rows = m - static_cast<Index>(speeds.root_host_ranks().size());
  const Rates rates(speeds);
  const auto predicted = [&](ProductSplit split) {
    split.predicted_seconds =
        predict(static_cast<double>(m), static_cast<double>(n), static_cast<double>(k), split, rates);
    return split;
  };
  if (fewest_rows == 0) return predicted({});

  ProductSplit best{.predicted_seconds = std::numeric_limits<double>::infinity()};
  for (Index col_step = 1; col_step <= col_steps; ++col_step) {
    for (Index row_step = 0; row_step <= row_steps; ++row_step) {
      for (Index head_step = 0; head_step <= head_steps; ++head_step) {
        const Index rows = fewest_rows + (most_rows - fewest_rows) * row_step / row_steps;
        const ProductSplit split =
            predicted({rows, ceil_div(n * col_step, col_steps), rows * head_step / head_steps});
        if (split.predicted_seconds < best.predicted_seconds) best = split;
      }
    }
  }
  return best;
}

}  // namespace kplab
