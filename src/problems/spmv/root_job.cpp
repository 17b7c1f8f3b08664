// `--data root`: A and x start on rank 0, and y ends there.
#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "io/sparse_file.hpp"
#include "overlap/variants.hpp"
#include "problems/dense/input.hpp"
#include "problems/spmv/check.hpp"
#include "problems/spmv/job.hpp"

namespace kplab::spmv {
namespace {

/// About a millisecond of computing, so that the link never waits long for a call into MPI.
constexpr Index entries_per_piece = 1 << 18;

/// Rank 0's list, on rank `to` as well. Only those two call it.
template <class T>
void pass_list(std::vector<T>& list, int to, const mpi::Comm& world) {
  const auto pass = [&](auto data) {
    (world.is_root() ? world.start_send(data, to) : world.start_receive(data, 0)).wait();
  };
  auto count = static_cast<Index>(list.size());
  pass(as_row(&count, 1));
  list.resize(count);
  pass(as_row(list.data(), count));
}

/// The number of columns of x. A file of one row may stand for one column.
Index match_x_to(Shape matrix, DenseInput& x) {
  x.generate_as({matrix.cols, 1}, /*in_float32=*/false);
  const io::ArrayShape& shape = x.shape();
  if (shape.channels > 1) {
    throw InputError(
        fmt::format("{} has {} channels, but x must be a vector or a matrix", x.path(), shape.channels));
  }
  if (shape.plane == Shape{1, matrix.cols}) return 1;
  if (shape.plane.rows != matrix.cols) {
    throw InputError(fmt::format("the matrix is {} x {}, so x needs {}, but {} is {} x {}", matrix.rows,
                                 matrix.cols, counted(matrix.cols, "row"), x.path(), shape.plane.rows,
                                 shape.plane.cols));
  }
  return shape.plane.cols;
}

class RootJob final : public Job {
 public:
  RootJob(Context& context, const Request& request, std::optional<Laplacian> grid)
      : context_(context), world_(context.world), grid_(grid), x_input_(context, "x", Operand::first) {
    open_matrix();
    method_.emplace(context, request, structure_, x_cols_);
    split_rows();
    method_->require_memory(context, bytes_of_whole() + bytes_of_bands());
    world_.on_root([&] { load(); });
    if (is_own()) {
      given_ = {input_fingerprint(0)};
      return;
    }
    world_.on_root([&] { convert(); });
    allocate_bands();
  }

  void poison_output() override {
    std::fill_n(y_.data(), y_.size(), NAN);
    if (!world_.is_root()) std::fill_n(x_.data(), x_.size(), NAN);
  }

  void execute() override {
    if (is_own()) {
      begin(Phase::compute, "own kernel");
      const CsrView shape_only{structure_.shape.rows, structure_.shape.cols};
      method_->multiply(world_.is_root() ? a_.view() : shape_only, x_.view(), y_.view());
    } else if (method_->overlap) {
      overlap::spmv_by_rows(bands_, x_.view(), y_.view(), method_->multiply, world_);
    } else {
      spmv_by_rows(bands_, x_.view(), y_.view(), Bands(rows_), method_->multiply, world_.handle());
    }
  }

  Verdict check() override {
    Verdict verdict{error_limit(structure_.longest_row)};
    const std::vector<std::uint64_t> now = world_.all_gather(input_fingerprint(0));
    if (!world_.is_root()) return verdict;
    for (int rank = 0; rank < static_cast<int>(given_.size()); ++rank) {
      if (now[rank] == given_[rank]) continue;
      report_changed_input(rank, verdict);
      if (is_own()) return verdict;  // It was given the only copy of A, which may now hold any column number.
      break;
    }
    for (int rank = 0; rank < world_.size(); ++rank) {
      const Range rows = rows_[rank];
      const int maker = is_own() ? MPI_PROC_NULL : rank;
      check_rows({a_.view().row_band(rows), x_.view(), 0, y_.view().row_band(rows), rows.begin, maker},
                 verdict);
    }
    context_.record.value = sum_of(y_.view());
    if (context_.options.has("show"))
      context_.record.lines = show(a_.view(), method_->format, x_.view(), y_.view());
    return verdict;
  }

  void write_output(const std::string& path) override {
    const bool is_vector = !x_input_.from_file() || x_input_.shape().is_vector ||
                           x_input_.shape().plane.rows != structure_.shape.cols;
    world_.on_root([&] {
      io::write_array(path, std::as_const(y_).view(), {y_.shape(), 1, is_vector}, context_.sink);
    });
  }

  double rank_flops() const override { return 2 * Shape{entries_[world_.rank()], x_cols_}.elements(); }

 private:
  /// A student's MPI kernel is given the whole problem on rank 0, and moves the data itself.
  bool is_own() const { return context_.schedule == Schedule::own; }

  /// Reads a matrix from a file at once, since its structure decides everything else.
  void open_matrix() {
    io::SparseFile file;
    world_.on_root([&] {
      if (grid_) return;
      file = io::open_sparse(io::InputFile::open(context_.options.text("matrix")), context_.sink,
                             table_options(context_.options, "matrix"));
    });
    structure_ = grid_ ? grid_->structure() : Structure{world_.broadcast(file.shape)};
    x_cols_ = match_x_to(structure_.shape, x_input_);
    x_ = Matrix<double>(0, x_cols_);
    if (grid_) return;

    context_.require_memory(file.bytes_to_read + bytes_of_whole(), "use a smaller matrix");
    world_.on_root([&] {
      a_ = file.read();
      structure_ = Structure::of(a_.view());
    });
    structure_ = world_.broadcast(structure_);
  }

  void split_rows() {
    const auto before = [&](Index i) { return grid_ ? grid_->entries_before(i) : a_.row_starts.data()[i]; };
    if (world_.is_root())
      rows_ = split_by_entries(structure_.shape.rows, before, is_own() ? 1 : world_.size());
    rows_.resize(world_.size());
    for (Range& rows : rows_) {
      rows = world_.broadcast(rows);
      entries_.push_back(world_.broadcast(world_.is_root() ? before(rows.end) - before(rows.begin) : 0));
    }
  }

  /// What `load` allocates.
  double bytes_of_whole() const {
    if (!world_.is_root()) return 0;
    const Shape x_and_y{structure_.shape.rows + structure_.shape.cols, x_cols_};
    return sizeof(double) * x_and_y.elements() + (grid_ ? structure_.layout(SparseFormat::csr).bytes() : 0);
  }

  /// An upper bound: a rank may need all of x, both packed and in place.
  double bytes_of_bands() const {
    if (is_own()) return 0;
    const Shape x_and_y{structure_.shape.cols + rows_[world_.rank()].size(), x_cols_};
    double bytes = world_.is_root() ? 0 : sizeof(double) * x_and_y.elements();
    for (int rank = 0; rank < world_.size(); ++rank) {
      if (!world_.is_root() && rank != world_.rank()) continue;
      const Shape packed_x{rank == 0 ? 0 : std::min(structure_.shape.cols, entries_[rank]), x_cols_};
      bytes +=
          method_->bytes_of_rows(rows_[rank].size(), entries_[rank]) + sizeof(double) * packed_x.elements();
    }
    return bytes;
  }

  void load() {
    x_ = Matrix<double>(structure_.shape.cols, x_cols_);
    const Shape stored = x_input_.shape().plane;
    x_input_.load(View<double>{x_.data(), stored.rows, stored.cols, stored.cols});
    if (grid_) a_ = grid_->make_rows({0, grid_->points()});
    y_ = Matrix<double>(structure_.shape.rows, x_cols_);
    if (context_.options.has("save-matrix"))
      io::write_sparse(context_.options.text("save-matrix"), a_.view());
  }

  void add_band(Runs needs) {
    Index rows = 0;
    for (const Range run : needs) rows += run.size();
    Matrix<double> packed(needs.size() > 1 ? rows : 0, x_cols_);
    bands_.push_back({{}, std::move(needs), std::move(packed)});
  }

  /// Puts every rank's band into its format.
  void convert() {
    const double start = MPI_Wtime();
    for (const Range rows : rows_) {
      const CsrView a = a_.view().row_band(rows);
      add_band(bands_.empty() ? Runs{{0, a.cols}} : needed_columns(a));
      const Range span = span_of(bands_.back().needs);
      const Index pieces = method_->overlap && world_.size() > 1 ? a.entries() / entries_per_piece + 1 : 1;
      for (const Range piece : split_by_entries(
               a.rows, [&](Index i) { return a.row_starts[i]; }, pieces)) {
        if (piece.empty()) continue;
        bands_.back().pieces.push_back(
            {piece.shifted(rows.begin), {a.row_band(piece), span, method_->format}});
      }
    }
    context_.record.details.emplace_back("convert_seconds", MPI_Wtime() - start);
    for (int rank = 0; rank < world_.size(); ++rank) given_.push_back(input_fingerprint(rank));
  }

  /// Tells each rank what will arrive, so that it can make room.
  void allocate_bands() {
    struct PiecePlan {
      Range rows;
      SparseMatrix::Layout layout;
    };
    std::vector<PiecePlan> plans;
    Runs needs;
    for (int rank = 1; world_.is_root() && rank < world_.size(); ++rank) {
      plans.clear();
      for (const SparsePiece& piece : bands_[rank].pieces)
        plans.push_back({piece.rows, piece.matrix.layout()});
      pass_list(plans, rank, world_);
      pass_list(bands_[rank].needs, rank, world_);
    }
    if (!world_.is_root()) {
      pass_list(plans, world_.rank(), world_);
      pass_list(needs, world_.rank(), world_);
    }
    world_.agree([&] {
      if (world_.is_root()) return;
      const Range rows = rows_[world_.rank()];
      const Range span = span_of(needs);
      for (Range& run : needs) run = run.shifted(-span.begin);
      add_band(std::move(needs));
      for (const PiecePlan& plan : plans) {
        bands_[0].pieces.push_back({plan.rows.shifted(-rows.begin), SparseMatrix(plan.layout)});
      }
      x_ = Matrix<double>(span.size(), x_cols_);
      y_ = Matrix<double>(rows.size(), x_cols_);
    });
  }

  /// Of one of the bands that this rank holds, with the entries of x that it needs.
  std::uint64_t input_fingerprint(int band) {
    Fingerprint hash;
    if (is_own())
      return hash.add(a_.row_starts.view()).add(a_.columns.view()).add(a_.values.view()).add(x_.view()).value;
    for (const Range run : bands_[band].needs) hash.add(x_.view().row_band(run));
    return hash.add(bands_[band].pieces).value;
  }

  Context& context_;
  const mpi::Comm& world_;
  std::optional<Laplacian> grid_;
  DenseInput x_input_;
  Structure structure_;
  Index x_cols_ = 1;
  std::optional<Method> method_;
  /// For each rank.
  std::vector<Range> rows_;
  std::vector<Index> entries_;
  /// Rank 0 holds all of these. Another rank holds its own band, and the parts of x and y that go with it.
  CsrMatrix a_;
  Matrix<double> x_;
  Matrix<double> y_;
  std::vector<SparseBand> bands_;
  std::vector<std::uint64_t> given_;
};

}  // namespace

std::unique_ptr<Job> plan_from_root(Context& context, const Request& request, std::optional<Laplacian> grid) {
  return std::make_unique<RootJob>(context, request, grid);
}

}  // namespace kplab::spmv
