#include "problems/dense/job.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/fingerprint.hpp"
#include "run/gather.hpp"

namespace kplab {
namespace {

/// No algorithm at all. Rank 0 holds everything, and every rank calls a kernel that moves the data itself.
std::unique_ptr<Distribution> leave_to_kernel(const Computation& computation, Context& context) {
  std::vector<Block> blocks(context.world.size());
  blocks[0] = whole(computation.output_shape());
  auto d = buffers_from_root(computation, blocks, context);
  if (!context.world.is_root()) {  // The other ranks get the shapes without the memory.
    const auto shape_only = [](Shape shape) {
      return Part{whole(shape), {nullptr, shape.rows, shape.cols, 0}};
    };
    d->inputs.clear();
    for (const Shape shape : computation.input_shapes()) d->inputs.push_back(shape_only(shape));
    d->output = shape_only(computation.output_shape());
  }
  d->run = [&computation, inputs = d->inputs, output = d->output] {
    begin(Phase::compute, "own kernel");
    computation.compute_whole(inputs, output);
  };
  return d;
}

class ArrayJob final : public Job {
 public:
  ArrayJob(ArrayProblem problem, const MakeDistribution& distribute, Context& context)
      : problem_(std::move(problem)), context_(context), world_(context.world) {
    if (context.options.has("output")) {
      world_.on_root(
          [&] { io::require_format_holds(context.options.text("output"), problem_.output_shape); });
      if (!collects()) require_room_for({world_.is_root() ? whole_output() : Block{}}, context);
    }
    distribution_ =
        context.schedule == Schedule::own ? leave_to_kernel(computation(), context) : distribute();
    world_.agree([&] {
      for (std::size_t i = 0; i < problem_.loaders.size(); ++i) {
        const Part& part = distribution_->given[i];
        if (!part.where.empty()) problem_.loaders[i](part.where, part.view);
      }
    });
    given_fingerprints_ = fingerprint_given();
  }

  void poison_output() override { distribution_->fill_with_nan(); }
  void execute() override { distribution_->run(); }
  bool replan() override { return distribution_->replan(); }

  // Each rank judges its own shares against the inputs that it holds. Fingerprints then show that those were
  // rank 0's inputs, unchanged, and that rank 0 collected what was judged.
  Verdict check() override {
    std::vector<InputReader> readers;
    for (std::size_t i = 0; i < problem_.loaders.size(); ++i) {
      readers.push_back(collects() ? InputReader(distribution_->inputs[i])
                                   : InputReader(problem_.loaders[i]));
    }
    Verdict verdict;
    if (fingerprint_given() != given_fingerprints_) {
      verdict.failure = fmt::format("the kernel changed its input on rank {}", world_.rank());
    }
    Verdict values;
    for (const Share& share : distribution_->shares) {
      if (share.rank != world_.rank() || share.where.empty()) continue;
      const int maker = context_.schedule == Schedule::own ? MPI_PROC_NULL : share.rank;
      values.merge(problem_.check(readers, distribution_->output.at(share.where), {maker, share.where}));
    }
    explain_long_sum(values);
    verdict.merge(values);
    if (collects()) verdict.merge(compare_with_root());
    if (collects() && world_.is_root()) record_corner();
    return verdict;
  }

  void write_output(const std::string& path) override {
    const auto [where, mine] = distribution_->output;
    Matrix<float> gathered;
    if (!collects()) gathered = gather_on_root<float>(mine, where, whole_output().shape(), world_);
    const ConstFloatView result = collects() ? mine : gathered.view();
    world_.on_root([&] { io::write_array(path, result, problem_.output_shape, context_.sink); });
  }

  double rank_flops() const override {
    double flops = 0;
    for (const Share& share : distribution_->shares) {
      if (share.rank == world_.rank()) flops += computation().flops(computation().complete(share.where));
    }
    return flops;
  }

 private:
  const Computation& computation() const { return *problem_.computation; }
  bool collects() const { return context_.data == DataMode::root; }
  Block whole_output() const { return whole(computation().output_shape()); }

  /// Once a running sum is far larger than its terms, float32 rounds much of each term away. Collective.
  void explain_long_sum(Verdict& values) const {
    constexpr double three_digits = 1e-3;
    const Index terms = computation().depth();
    const double worst_rounding = std::min(static_cast<double>(terms) * 0x1p-24, 1.0);
    const std::string cause = fmt::format(
        "a plain float32 sum of {} terms is too long to be accurate, and can be that far off; add in blocks, "
        "or in double",
        terms);
    if (!values.passed() && values.limit > 0 && values.error < worst_rounding) values.failure += "; " + cause;
    const double error = world_.max(values.passed() ? values.error : INFINITY);
    if (error > three_digits && error < worst_rounding)
      context_.sink.note(fmt::format("the error is {:.2g}: {}", error, cause));
  }

  std::vector<std::uint64_t> fingerprint_given() const {
    std::vector<std::uint64_t> hashes;
    for (const Part& part : distribution_->given) hashes.push_back(fingerprint(part.view));
    return hashes;
  }

  void record_corner() const {
    const ConstFloatView corner = distribution_->output.at(intersect(whole_output(), whole({10, 10})));
    for (Index i = 0; i < corner.rows; ++i)
      context_.record.corner.emplace_back(corner.row(i), corner.row(i) + corner.cols);
  }

  struct Fingerprints {
    std::uint64_t inputs = 0;
    std::uint64_t output = 0;
  };

  Fingerprints fingerprint_share(Block where) const {
    Fingerprints hashes{0, fingerprint(distribution_->output.at(where))};
    const std::vector<Block> blocks = computation().inputs_of(computation().complete(where));
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      hashes.inputs = random_word(hashes.inputs, fingerprint(distribution_->inputs[i].at(blocks[i])));
    }
    return hashes;
  }

  Verdict compare_with_root() const {
    Verdict verdict;
    double covered = 0;
    for (const auto& [rank, where] : distribution_->shares) {
      covered += where.shape().elements();
      if (rank == 0 || where.empty()) continue;
      const bool involved = world_.is_root() || world_.rank() == rank;
      const Fingerprints here = involved ? fingerprint_share(where) : Fingerprints{};
      const Fingerprints there = world_.broadcast(here, rank);
      if (!world_.is_root() || !verdict.passed()) continue;
      const std::string block =
          fmt::format("rank {}'s block at ({}, {})", rank, where.rows.begin, where.cols.begin);
      if (here.inputs != there.inputs) {
        verdict.failure = "the input of " + block + " differs from rank 0's: it was changed, or sent wrongly";
      } else if (here.output != there.output) {
        verdict.failure = block + " did not reach rank 0 intact";
      }
    }
    if (covered != whole_output().shape().elements())
      verdict.failure = "the ranks' blocks do not cover the result";
    return verdict;
  }

  ArrayProblem problem_;
  Context& context_;
  const mpi::Comm& world_;
  std::unique_ptr<Distribution> distribution_;
  std::vector<std::uint64_t> given_fingerprints_;
};

}  // namespace

std::unique_ptr<Job> make_array_job(ArrayProblem problem, const MakeDistribution& distribute,
                                    Context& context) {
  const Computation& computation = *problem.computation;
  const double elements = computation.input_elements() + computation.output_shape().elements();
  context.record.flops = computation.flops(computation.complete(whole(computation.output_shape())));
  context.record.least_memory_traffic_bytes = elements * sizeof(float);
  return std::make_unique<ArrayJob>(std::move(problem), distribute, context);
}

std::unique_ptr<Distribution> buffers_from_root(const Computation& computation,
                                                const std::vector<Block>& blocks, Context& context) {
  const bool is_root = context.world.is_root();
  const Block mine = blocks[context.world.rank()];
  std::vector<Block> held;
  for (const Shape shape : computation.input_shapes()) held.push_back(is_root ? whole(shape) : Block{});
  if (!is_root && !mine.empty()) held = computation.inputs_of(computation.complete(mine));
  held.push_back(is_root ? whole(computation.output_shape()) : mine);

  auto d = std::make_unique<Distribution>();
  d->inputs = d->allocate(held, context);
  d->output = d->inputs.back();
  d->inputs.pop_back();
  d->given.resize(d->inputs.size());
  (is_root ? d->given : d->received) = d->inputs;
  for (int rank = 0; rank < context.world.size(); ++rank) d->shares.push_back({rank, blocks[rank]});
  return d;
}

}  // namespace kplab
