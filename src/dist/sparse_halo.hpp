// spmv with `--data local`, for a square matrix. A rank owns the same rows of A, x and y. In every run it
// fetches its halo: the entries of x that its rows need and other ranks own.
#pragma once

#include "dist/sparse_piece.hpp"
#include "run/context.hpp"

namespace kplab::dist {

struct HaloShare {
  Range rows;
  /// The entries of x that those rows need. They include `rows`.
  Runs needs;
};

class SparseHalo {
 public:
  /// Converts `my_rows`, and makes this rank's part of x. It does not communicate. With `overlap`, the rows
  /// that need no halo are multiplied while it travels.
  SparseHalo(Context& context, const std::vector<HaloShare>& shares, const CsrView& my_rows,
             const Generator& x, SparseFormat format, bool overlap);

  /// Fills the halo and y with NaN.
  void poison();
  /// Collective.
  void run(const LocalSpmv& multiply);
  /// Whether this rank's A and its own part of x are still as they were made.
  bool input_is_unchanged() { return fingerprint() == fingerprint_; }

  View<const double> y() const { return y_.view(); }
  double convert_seconds() const { return convert_seconds_; }

 private:
  struct Transfer {
    int rank;
    Range entries;
  };

  View<double> x_entries(Range entries) { return x_window_.view().row_band(entries.shifted(-window_.begin)); }
  Fingerprint fingerprint();

  const mpi::Comm& world_;
  Timeline& timeline_;
  Range rows_;
  Range window_;
  std::vector<Transfer> sends_;
  std::vector<Transfer> receives_;
  std::vector<SparsePiece> before_halo_;
  std::vector<SparsePiece> after_halo_;
  Matrix<double> x_window_;
  Matrix<double> y_;
  Fingerprint fingerprint_;
  double convert_seconds_ = 0;
};

}  // namespace kplab::dist
