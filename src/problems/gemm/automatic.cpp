#include "problems/gemm/automatic.hpp"

#include <cblas.h>
#include <fmt/core.h>

#include <cmath>
#include <ctime>
#include <fstream>
#include <optional>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/simd.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "kernels/gemm/gemm.hpp"
#include "launch/folders.hpp"
#include "problems/gemm/sample.hpp"
#include "run/threads.hpp"

namespace kplab::gemm {
namespace {

/// A smaller lead could be chance, and the choice would then differ between equal boards.
constexpr double lead_that_blas_needs = 1.05;
/// OpenBLAS reserves a large buffer, and waits for ever if it cannot.
constexpr double least_bytes_for_a_trial = 400e6;

struct TrialResult {
  double simd_gflops = 0;
  double blas_gflops = 0;
};

/// Unlike the clock on the wall, this stands still while another program has the core.
double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

std::vector<Sample> trial_samples(bool thin, Index side) {
  std::vector<Sample> samples;
  samples.emplace_back(side, side, thin ? 16 : side);
  for (const Index short_side : thin ? std::vector<Index>{1, 16} : std::vector<Index>{}) {
    samples.emplace_back(short_side, side, side);
    samples.emplace_back(side, short_side, side);
  }
  return samples;
}

/// The kernels take turns, and each one's best turn counts. The size grows until a turn is long enough to
/// time, so the trial takes much the same time on any processor.
TrialResult hold_trial(bool thin) {
  constexpr double long_enough_seconds = 0.005;
  constexpr double most_seconds = 0.2;
  const double start = thread_seconds();
  for (Index side = 125;; side *= 2) {
    std::vector<Sample> samples = trial_samples(thin, side);
    double flops = 0;
    for (const Sample& sample : samples) flops += sample.flops();
    const auto gflops = [&](const LocalGemm& kernel) {
      const double before = thread_seconds();
      for (Sample& sample : samples) sample.multiply(kernel);
      return flops / std::max(thread_seconds() - before, 1e-9) / 1e9;
    };
    TrialResult best;
    const auto take_turns = [&] {
      best = {std::max(best.simd_gflops, gflops(simd)), std::max(best.blas_gflops, gflops(blas))};
    };
    take_turns();  // The first also pays for fresh pages.
    take_turns();
    const double slower_seconds = flops / 1e9 / std::min(best.simd_gflops, best.blas_gflops);
    if (slower_seconds < long_enough_seconds && side < 1000) continue;
    for (int turn = 0; turn < 10 && thread_seconds() - start < most_seconds; ++turn) take_turns();
    return best;
  }
}

/// Named after all that the result depends on, so boards may share a home. Empty if nothing can be kept.
std::string trial_path(bool thin) {
  const std::string folder = lab::cache_folder("trials");
  if (folder.empty()) return "";
  const std::string machine = join({host::cpu_model(), simd::name(simd::active_level()), version(),
                                    openblas_get_config(), openblas_get_corename()},
                                   "\n");
  return fmt::format("{}/gemm-{}-{}", folder, thin ? "thin" : "square", digest(machine));
}

std::optional<TrialResult> read_trial(const std::string& path) {
  TrialResult kept;
  std::string simd_label, blas_label;
  std::ifstream(path) >> simd_label >> kept.simd_gflops >> blas_label >> kept.blas_gflops;
  const bool sound =
      simd_label == "simd" && blas_label == "blas" && kept.simd_gflops > 0 && kept.blas_gflops > 0;
  return sound ? std::optional(kept) : std::nullopt;
}

/// False if it could not be written, which only means another trial next time.
bool keep_trial(const std::string& path, const TrialResult& result) {
  if (path.empty()) return false;
  try {
    io::write_file(path, fmt::format("simd {}\nblas {}\n", result.simd_gflops, result.blas_gflops));
    return true;
  } catch (const Error&) {
    return false;
  }
}

Automatic choose_on_this_host(const Product& product, const Context& context) {
  if (context.options.text("simd", "auto") != "auto") return {"simd", "--simd applies to this kernel only"};
  if (product.flops(product.complete(whole(product.output_shape()))) < 2.0 * 64 * 64 * 64)
    return {"simd", "too small for a trial"};

  const Index shortest = std::min({product.m, product.n, product.k});
  const bool thin = shortest <= 32 && std::max({product.m, product.n, product.k}) >= 8 * shortest;
  const std::string path = trial_path(thin);
  std::optional<TrialResult> result = read_trial(path);
  std::string when = "an earlier trial";
  if (!result) {
    if (host::available_memory_bytes() < least_bytes_for_a_trial)
      return {"simd", "too little memory for a trial"};
    use_threads(1);
    result = hold_trial(thin);
    use_threads(context.threads);
    when = keep_trial(path, *result) ? "a new trial" : "a trial that could not be kept";
  }
  return {result->blas_gflops > lead_that_blas_needs * result->simd_gflops ? "blas" : "simd",
          fmt::format("simd {:.1f} and blas {:.1f} GFLOP/s a core on {} products, in {}", result->simd_gflops,
                      result->blas_gflops, thin ? "thin" : "square", when)};
}

}  // namespace

Automatic choose_automatically(const Product& product, const Context& context) {
  Automatic choice;
  context.world.on_root([&] { choice = choose_on_this_host(product, context); });
  return {context.world.broadcast(choice.impl), context.world.broadcast(choice.reason)};
}

}  // namespace kplab::gemm
