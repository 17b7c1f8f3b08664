// The two limits of a roofline: arithmetic with no memory traffic, and the reverse.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/matrix.hpp"
#include "core/partition.hpp"
#include "core/simd.hpp"
#include "problems/peak/comparison.hpp"
#include "problems/table.hpp"

namespace kplab::peak {
namespace {

/// Enough independent chains to keep two multiply-add units busy, and few enough for 16 registers.
constexpr int chains = 12;
/// Each step adds one, and float32 counts exactly to 2^24.
constexpr Index steps = Index{1} << 23;
/// Two vectors of 128 MB on each host, which no cache holds.
constexpr Index floats_a_host = Index{1} << 25;

struct Arithmetic {
  double flops = 0;
  bool right = true;
};

Arithmetic multiply_and_add() {
  return simd::dispatch([](auto lanes) {
    constexpr int width = decltype(lanes)::value;
    using Vector = simd::Vector<float, width>;
    const volatile float hidden = 1;  // The compiler must not know that the products change nothing.
    const Vector factor = Vector{} + hidden;
    const Vector term = Vector{} + hidden;
    Vector sums[chains];
    for (int chain = 0; chain < chains; ++chain) sums[chain] = term * static_cast<float>(chain);
    for (Index step = 0; step < steps; ++step) {
#pragma GCC unroll 12
      for (Vector& sum : sums) sum = sum * factor + term;
    }
    Vector total{};
#pragma GCC unroll 12
    for (int chain = 0; chain < chains; ++chain) total += sums[chain] - static_cast<float>(steps + chain - 1);
    Arithmetic done{2.0 * steps * chains * width};
    for (int lane = 0; lane < width; ++lane) done.right = done.right && total[lane] == chains;
    return done;
  });
}

class PeakJob final : public Job {
 public:
  PeakJob(Context& context, Index length) : context_(context), x_(1, length), y_(1, length) {
    each_share([&](Range share) {
      for (Index i = share.begin; i < share.end; ++i) x_(0, i) = static_cast<float>(i % 7 + 1);
    });
  }

  /// The sum is made in place, so an element that is missed keeps this value and fails the check.
  void poison_output() override {
    each_share([&](Range share) { std::fill(y_.data() + share.begin, y_.data() + share.end, -1.0F); });
  }

  void execute() override {
    begin(Phase::compute, "peak");
    best_flops_per_s_ = std::max(best_flops_per_s_, rate([&] { return compute(); }));
    best_bytes_per_s_ = std::max(best_bytes_per_s_, rate([&] { return stream(); }));
  }

  Verdict check() override {
    context_.record.details = {{"peak_gflops", best_flops_per_s_ / 1e9},
                               {"memory_gbytes_per_s", best_bytes_per_s_ / 1e9}};
    const int rank = context_.world.rank();
    Verdict verdict;
    if (!arithmetic_right_) verdict.failure = fmt::format("rank {}'s multiply-adds miscounted", rank);
    for (Index i = 0; i < y_.size() && verdict.passed(); ++i) {
      const auto exact = static_cast<float>(i % 7);
      if (y_(0, i) != exact) verdict.failure = wrong_element(0, i, rank, y_(0, i), exact);
    }
    if (context_.options.has("compare")) verdict.merge(compare_kernels(best_flops_per_s_ / 1e9, context_));
    return verdict;
  }

 private:
  template <class Work>
  void each_share(const Work& work) const {
#pragma omp parallel for
    for (int thread = 0; thread < context_.threads; ++thread) {
      work(even_share({0, x_.size()}, context_.threads, thread));
    }
  }

  /// What all ranks did, over the time until the last had finished.
  double rate(const std::function<double()>& work) const {
    context_.world.barrier();
    const double start = MPI_Wtime();
    const double amount = context_.world.sum(work());
    return amount / context_.world.max(MPI_Wtime() - start);
  }

  double compute() {
    double flops = 0;
    bool right = true;
#pragma omp parallel reduction(+ : flops) reduction(&& : right)
    {
      const Arithmetic done = multiply_and_add();
      flops += done.flops;
      right = done.right;
    }
    arithmetic_right_ = right;
    return flops;
  }

  /// y += x reads two values and writes one. Writing a third vector would cost a hidden read as well.
  double stream() {
    each_share([x = x_.data(), y = y_.data()](Range share) {
      simd::dispatch([&](auto /*lanes*/) {
#pragma omp simd
        for (Index i = share.begin; i < share.end; ++i) y[i] += x[i];
      });
    });
    return 3.0 * sizeof(float) * x_.shape().elements();
  }

  Context& context_;
  Matrix<float> x_;
  Matrix<float> y_;
  bool arithmetic_right_ = false;
  double best_flops_per_s_ = 0;
  double best_bytes_per_s_ = 0;
};

std::unique_ptr<Job> plan(Context& context) {
  const Index length = floats_a_host / context.cluster.local.size();
  const bool compare = context.options.has("compare");
  if (compare && context.world.size() > 1)
    throw InputError("--compare times one board on all its cores: run it without mpiexec");
  const double bytes = 2.0 * sizeof(float) * static_cast<double>(length) + (compare ? comparison_bytes : 0);
  context.require_memory(bytes, "close other programs");
  std::unique_ptr<Job> job;
  context.world.agree([&] { job = std::make_unique<PeakJob>(context, length); });
  return job;
}

}  // namespace

Kernel kernel() {
  return {
      {.name = "peak",
       .summary = "Measure the float32 peak and the memory bandwidth, the two roofs of a roofline.",
       .example = "kplab peak --threads 1",
       .options = with_shared_options({{"compare", OptionSpec::Kind::flag, "",
                                        "also time gemm and conv against OpenBLAS and the peak, as a table"}},
                                      {"repeat", "threads", "simd"})},
      plan,
      {}};
}

}  // namespace kplab::peak
