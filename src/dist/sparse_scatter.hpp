// spmv with `--data root`. In every run, rank 0 sends each rank its rows of A, already in their format, and
// the rows of x that they need; the rows of y come back.
#pragma once

#include "dist/sparse_piece.hpp"
#include "run/context.hpp"

namespace kplab::dist {

/// On rank 0, the whole problem. Other ranks know only the number of columns of x.
struct WholeSpmv {
  CsrView a;
  View<const double> x;
  View<double> y;
};

class SparseScatter {
 public:
  /// Collective. Converts the matrix and allocates every buffer. With `overlap`, a rank's rows travel in
  /// pieces, and it multiplies and returns each while the next arrives.
  SparseScatter(Context& context, const WholeSpmv& whole, const std::vector<Range>& rows_of_rank,
                SparseFormat format, bool overlap);

  /// Fills what this rank receives of x, and its part of y, with NaN.
  void poison();
  /// Collective.
  void run(const LocalSpmv& multiply);
  /// Whether this rank's A and x are still as rank 0 made them.
  bool input_is_unchanged();

  double convert_seconds() const { return convert_seconds_; }

 private:
  /// One rank's part. Rank 0 holds every rank's, and the others their own.
  struct Share {
    Range rows;
    Runs needs;
    std::vector<SparsePiece> pieces;
    /// The needed rows of x side by side, if they are not so already.
    Matrix<double> packed_x;
    Fingerprint fingerprint;
  };

  Share make_share(Range rows, SparseFormat format, bool travels) const;
  void hand_out_plans();
  void run_root(const LocalSpmv& multiply);
  void run_worker(const LocalSpmv& multiply);
  void allocate_packed_x(Share& share) const;
  static Fingerprint fingerprint(Share& share, View<const double> x_window);

  const mpi::Comm& world_;
  Timeline& timeline_;
  WholeSpmv whole_;
  bool overlap_;
  std::vector<Share> shares_;
  /// Rank 0 needs neither: it works in the whole x and y.
  Matrix<double> x_window_;
  Matrix<double> y_;
  double convert_seconds_ = 0;
};

}  // namespace kplab::dist
