// `--schedule overlap` as data: which blocks travel between which hosts, and what each rank computes, in
// order. Making a plan needs no MPI; overlap/pipeline.cpp carries it out.
#pragma once

#include <array>
#include <vector>

#include "core/product.hpp"
#include "core/stencil.hpp"

namespace kplab {

/// What the planners know of the cluster. Rank 0 is on host 0, which holds the input and the result.
struct Speeds {
  std::vector<int> host_of_rank;
  std::vector<double> flops_per_s_of_rank;
  double link_bytes_per_s = 0;

  int ranks() const { return static_cast<int>(host_of_rank.size()); }
  int hosts() const;
  /// The ranks on host 0, and all the others, host by host.
  std::vector<int> root_host_ranks() const;
  std::vector<int> remote_ranks() const;
  std::vector<double> flops_per_s(const std::vector<int>& some_ranks) const;
  double total_flops_per_s(const std::vector<int>& some_ranks) const;
};

struct Transfer {
  int from_host = 0;
  int to_host = 0;
  /// An input's number, or the number of inputs for the result.
  int matrix = 0;
  Block block;
};

struct Step {
  int rank = 0;
  Task task;
};

/// A host sends its transfers in this order and a rank takes its steps in this order, each as soon as the
/// transfers and steps that write its data have finished.
struct PipelinePlan {
  std::vector<Transfer> transfers;
  std::vector<Step> steps;
  std::vector<Share> shares;
  double predicted_seconds = 0;

  /// Lists a block of one matrix for sending, in pieces small enough to be forwarded without much delay.
  void send(int from_host, int to_host, int matrix, Block block);
  /// Sends from host 0 to host 1, which forwards to host 2, and so on: every link carries the block once.
  void relay(int hosts, int matrix, Block block);
  /// Gives `block` to ranks on host 0, which need no transfer.
  void compute_on_root_host(const Computation& computation, Block block, const Speeds& speeds);
};

PipelinePlan plan_product(const Product& product, const Speeds& speeds);
PipelinePlan plan_stencil(const Stencil& stencil, const Speeds& speeds);
/// For a result with fewer rows than there are ranks: even shares, and the whole input for every host.
PipelinePlan plan_tiny(const Computation& computation, const Speeds& speeds);

/// How C is divided. The remote hosts get its bottom left corner, so they need only `remote_rows` of A and
/// `remote_cols` of B; a squarish corner is the most work for the fewest bytes. Host 0 computes the rest.
struct ProductSplit {
  Index remote_rows = 0;
  Index remote_cols = 0;
  /// The remote rows that are multiplied panel by panel while B arrives. The others follow, strip by strip.
  Index head_rows = 0;
  double predicted_seconds = 0;
};

/// The split with the least predicted time in which every rank has a row. Needs m >= the number of ranks.
ProductSplit best_split(Index m, Index n, Index k, const Speeds& speeds);

/// B travels in this many panels at least. The first is cut finer still, so that the remote ranks start
/// early.
constexpr Index fewest_panels = 16;
constexpr Index first_panel_pieces = 4;
/// The parts of a remote rank's other rows that its strips take. They shrink, because the link is idle while
/// the last is multiplied.
constexpr std::array<double, 4> strip_parts{0.44, 0.28, 0.17, 0.11};
/// A rank's last strip returns in this many pieces, so that little is left to send when it ends.
constexpr Index last_strip_pieces = 4;

}  // namespace kplab
