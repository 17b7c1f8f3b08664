#include "dist/sparse_halo.hpp"

#include <cmath>

#include "core/partition.hpp"

namespace kplab::dist {
namespace {

/// The longest stretch of rows whose columns all lie in `owned`.
Range inner_rows(const CsrView& a, Range owned) {
  Range longest;
  Index begin = 0;
  for (Index i = 0; i < a.rows; ++i) {
    const Range row = a.row(i);
    if (!row.empty() && !(owned.contains(a.columns[row.begin]) && owned.contains(a.columns[row.end - 1]))) {
      begin = i + 1;
    }
    if (i + 1 - begin > longest.size()) longest = {begin, i + 1};
  }
  return longest;
}

}  // namespace

SparseHalo::SparseHalo(Context& context, const std::vector<HaloShare>& shares, const CsrView& my_rows,
                       const Generator& x, SparseFormat format, bool overlap)
    : world_(context.world),
      timeline_(context.timeline),
      rows_(shares[world_.rank()].rows),
      window_(span_of(shares[world_.rank()].needs)),
      x_window_(window_.size(), 1),
      y_(rows_.size(), 1) {
  const auto add_transfers = [](std::vector<Transfer>& transfers, int rank, const Runs& needs, Range owned) {
    for (const Range run : needs) {
      if (!intersect(run, owned).empty()) transfers.push_back({rank, intersect(run, owned)});
    }
  };
  for (int rank = 0; rank < world_.size(); ++rank) {
    if (rank == world_.rank()) continue;
    add_transfers(sends_, rank, shares[rank].needs, rows_);
    add_transfers(receives_, rank, shares[world_.rank()].needs, shares[rank].rows);
  }

  const double start = MPI_Wtime();
  const auto add_piece = [&](std::vector<SparsePiece>& pieces, Range band) {
    if (!band.empty())
      pieces.push_back({band.shifted(rows_.begin), {my_rows.row_band(band), window_, format}});
  };
  const Range inner = overlap ? inner_rows(my_rows, rows_) : Range{};
  // A large message needs a reply before it moves, so MPI gets a turn between a few pieces.
  constexpr Index inner_pieces = 4;
  for (Index p = 0; p < inner_pieces; ++p) add_piece(before_halo_, even_share(inner, inner_pieces, p));
  add_piece(after_halo_, {0, inner.begin});
  add_piece(after_halo_, {inner.end, my_rows.rows});
  convert_seconds_ = MPI_Wtime() - start;

  x.generate(x_entries(rows_), rows_.begin);
  fingerprint_ = fingerprint();
}

void SparseHalo::poison() {
  if (rows_.empty()) return;
  fill(x_entries({window_.begin, rows_.begin}), NAN);
  fill(x_entries({rows_.end, window_.end}), NAN);
  fill(y_.view(), NAN);
}

void SparseHalo::run(const LocalSpmv& multiply) {
  const auto multiply_piece = [&](const SparsePiece& piece) {
    const auto scope = timeline_.scope(Phase::compute, "multiply");
    multiply(piece.matrix.view(), x_window_.view(), y_.view().row_band(piece.rows.shifted(-rows_.begin)));
  };
  mpi::Requests halo;
  {
    const auto scope = timeline_.scope(Phase::distribute, "start halo");
    for (const auto& [rank, entries] : receives_) halo.add(world_.start_receive(x_entries(entries), rank));
    for (const auto& [rank, entries] : sends_) halo.add(world_.start_send(x_entries(entries), rank));
  }
  for (const SparsePiece& piece : before_halo_) {
    multiply_piece(piece);
    const auto scope = timeline_.scope(Phase::distribute, "move messages along");
    halo.done();
  }
  {
    const auto scope = timeline_.scope(Phase::distribute, "wait for halo");
    halo.wait();
  }
  for (const SparsePiece& piece : after_halo_) multiply_piece(piece);
}

Fingerprint SparseHalo::fingerprint() {
  return Fingerprint().add(x_entries(rows_)).add(before_halo_).add(after_halo_);
}

}  // namespace kplab::dist
