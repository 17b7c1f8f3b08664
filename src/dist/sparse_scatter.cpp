#include "dist/sparse_scatter.hpp"

#include <cmath>

namespace kplab::dist {
namespace {

/// About a millisecond of computing, so that the link never waits long for a call into MPI.
constexpr Index entries_per_piece = 1 << 18;

struct PiecePlan {
  Range rows;
  SparseMatrix::Layout layout;
};

template <class T>
void send_list(const mpi::Comm& world, const std::vector<T>& list, int to) {
  const auto count = static_cast<Index>(list.size());
  world.start_send(as_row(&count, 1), to).wait_idly();
  world.start_send(as_row(list.data(), count), to).wait_idly();
}

template <class T>
std::vector<T> receive_list(const mpi::Comm& world) {
  Index count = 0;
  world.start_receive(as_row(&count, 1), 0).wait_idly();
  std::vector<T> list(count);
  world.start_receive(as_row(list.data(), count), 0).wait_idly();
  return list;
}

/// Calls `visit(rows in the window, rows in the packed buffer)` for each run.
template <class Visit>
void for_each_run(const Runs& runs, const Visit& visit) {
  Index packed = 0;
  for (const Range run : runs) {
    visit(run.shifted(-runs.front().begin), Range{packed, packed + run.size()});
    packed += run.size();
  }
}

}  // namespace

SparseScatter::SparseScatter(Context& context, const WholeSpmv& whole, const std::vector<Range>& rows_of_rank,
                             SparseFormat format, bool overlap)
    : world_(context.world), timeline_(context.timeline), whole_(whole), overlap_(overlap) {
  world_.on_root([&] {
    const double start = MPI_Wtime();
    for (const Range rows : rows_of_rank) shares_.push_back(make_share(rows, format, !shares_.empty()));
    convert_seconds_ = MPI_Wtime() - start;
    for (Share& share : shares_)
      share.fingerprint = fingerprint(share, whole_.x.row_band(span_of(share.needs)));
  });
  if (!world_.is_root()) shares_.emplace_back().rows = rows_of_rank[world_.rank()];
  hand_out_plans();
}

SparseScatter::Share SparseScatter::make_share(Range rows, SparseFormat format, bool travels) const {
  const CsrView band = whole_.a.row_band(rows);
  Share share;
  share.rows = rows;
  share.needs = travels ? needed_columns(band) : Runs{{0, band.cols}};
  allocate_packed_x(share);
  const Index count = overlap_ && world_.size() > 1 ? band.entries() / entries_per_piece + 1 : 1;
  for (const Range piece : split_by_entries(
           band.rows, [&](Index i) { return band.row_starts[i]; }, count)) {
    if (piece.empty()) continue;
    share.pieces.push_back({piece.shifted(rows.begin), {band.row_band(piece), span_of(share.needs), format}});
  }
  return share;
}

void SparseScatter::allocate_packed_x(Share& share) const {
  if (share.needs.size() < 2) return;
  Index rows = 0;
  for (const Range run : share.needs) rows += run.size();
  share.packed_x = Matrix<double>(rows, whole_.x.cols);
}

void SparseScatter::hand_out_plans() {
  std::vector<PiecePlan> plans;
  if (world_.is_root()) {
    for (int rank = 1; rank < world_.size(); ++rank) {
      const Share& share = shares_[rank];
      plans.clear();
      for (const SparsePiece& piece : share.pieces) plans.push_back({piece.rows, piece.matrix.layout()});
      send_list(world_, plans, rank);
      send_list(world_, share.needs, rank);
      world_.start_send(as_row(&share.fingerprint, 1), rank).wait_idly();
    }
  } else {
    plans = receive_list<PiecePlan>(world_);
    shares_[0].needs = receive_list<Range>(world_);
    world_.start_receive(as_row(&shares_[0].fingerprint, 1), 0).wait_idly();
  }

  world_.agree([&] {
    if (world_.is_root()) return;
    Share& mine = shares_[0];
    for (const PiecePlan& plan : plans) mine.pieces.push_back({plan.rows, SparseMatrix(plan.layout)});
    allocate_packed_x(mine);
    x_window_ = Matrix<double>(span_of(mine.needs).size(), whole_.x.cols);
    y_ = Matrix<double>(mine.rows.size(), whole_.x.cols);
  });
}

void SparseScatter::poison() {
  std::fill_n(x_window_.data(), x_window_.size(), NAN);
  std::fill_n(y_.data(), y_.size(), NAN);
}

void SparseScatter::run(const LocalSpmv& multiply) {
  world_.is_root() ? run_root(multiply) : run_worker(multiply);
}

void SparseScatter::run_root(const LocalSpmv& multiply) {
  mpi::Requests transfers;
  const auto start_collecting = [&] {
    for (int rank = 1; rank < world_.size(); ++rank) {
      for (const SparsePiece& piece : shares_[rank].pieces) {
        transfers.add(world_.start_receive(whole_.y.row_band(piece.rows), rank));
      }
    }
  };
  {
    const auto scope = timeline_.scope(Phase::distribute, "send A and x");
    for (int rank = 1; rank < world_.size(); ++rank) {
      Share& share = shares_[rank];
      View<const double> x = whole_.x.row_band(span_of(share.needs));
      if (share.needs.size() > 1) {
        const View<double> packed = share.packed_x.view();
        for_each_run(share.needs, [&](Range from, Range to) { copy(x.row_band(from), packed.row_band(to)); });
        x = packed;
      }
      transfers.add(world_.start_send(x, rank));
      for (SparsePiece& piece : share.pieces) {
        for (const mpi::Bytes array : piece.matrix.arrays()) transfers.add(world_.start_send(array, rank));
      }
    }
    overlap_ ? start_collecting() : transfers.wait();
  }
  for (const SparsePiece& piece : shares_[0].pieces) {
    {
      const auto scope = timeline_.scope(Phase::compute, "multiply");
      multiply(piece.matrix.view(), whole_.x, whole_.y.row_band(piece.rows));
    }
    if (overlap_) {
      const auto scope = timeline_.scope(Phase::distribute, "move messages along");
      transfers.done();
    }
  }
  const auto scope = timeline_.scope(Phase::collect, "receive y");
  if (!overlap_) start_collecting();
  transfers.wait();
}

void SparseScatter::run_worker(const LocalSpmv& multiply) {
  Share& mine = shares_[0];
  std::vector<mpi::Requests> arrivals(mine.pieces.size());
  {
    const auto scope = timeline_.scope(Phase::distribute, "receive x");
    const bool is_packed = mine.needs.size() > 1;
    mpi::Requests x_arrival = world_.start_receive(is_packed ? mine.packed_x.view() : x_window_.view(), 0);
    for (std::size_t p = 0; p < mine.pieces.size(); ++p) {
      for (const mpi::Bytes array : mine.pieces[p].matrix.arrays())
        arrivals[p].add(world_.start_receive(array, 0));
    }
    x_arrival.wait();
    if (is_packed) {
      for_each_run(mine.needs, [&](Range to, Range from) {
        copy(mine.packed_x.view().row_band(from), x_window_.view().row_band(to));
      });
    }
  }
  mpi::Requests departures;
  for (std::size_t p = 0; p < mine.pieces.size(); ++p) {
    const View<double> y = y_.view().row_band(mine.pieces[p].rows.shifted(-mine.rows.begin));
    {
      const auto scope = timeline_.scope(Phase::distribute, "receive A");
      arrivals[p].wait();
    }
    {
      const auto scope = timeline_.scope(Phase::compute, "multiply");
      multiply(mine.pieces[p].matrix.view(), x_window_.view(), y);
    }
    const auto scope = timeline_.scope(Phase::collect, "send y");
    departures.add(world_.start_send(y, 0));
    if (p + 1 == mine.pieces.size()) departures.wait();
  }
}

Fingerprint SparseScatter::fingerprint(Share& share, View<const double> x_window) {
  Fingerprint print;
  for_each_run(share.needs, [&](Range rows, Range /*packed*/) { print.add(x_window.row_band(rows)); });
  return print.add(share.pieces);
}

bool SparseScatter::input_is_unchanged() {
  return fingerprint(shares_[0], world_.is_root() ? whole_.x : x_window_.view()) == shares_[0].fingerprint;
}

}  // namespace kplab::dist
