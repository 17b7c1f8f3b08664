#include "run/harness.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "run/threads.hpp"
#include "run/timing.hpp"
#include "run/trace.hpp"

namespace kplab {
namespace {

void require_output(const Options& options, const std::string& option,
                    const std::vector<std::string>& formats) {
  if (!options.has(option)) return;
  const std::string path = options.text(option);
  if (std::find(formats.begin(), formats.end(), io::extension_of(path)) == formats.end()) {
    throw InputError(fmt::format("--{} takes a file name that ends in {}{}, not '{}'", option,
                                 formats.size() > 1 ? "one of " : "", join(formats, ", "), path));
  }
  io::require_writable(path);
}

Verdict merge_verdicts(const Verdict& mine, const mpi::Comm& world) {
  struct Figures {
    double limit, error, error_sum, compared;
    bool passed;
  };
  const auto all =
      world.all_gather(Figures{mine.limit, mine.error, mine.error_sum, mine.compared, mine.passed()});
  Verdict merged;
  for (int rank = 0; rank < world.size(); ++rank) {
    const Figures& theirs = all[rank];
    const bool first_failure = merged.passed() && !theirs.passed;
    merged.merge({theirs.limit, theirs.error, theirs.error_sum, theirs.compared,
                  first_failure ? world.broadcast(mine.failure, rank) : ""});
  }
  return merged;
}

void add_rank_figures(const Job& job, Context& context) {
  struct Figures {
    Index threads;
    double flops, peak_memory_bytes;
  };
  const auto all =
      context.world.all_gather(Figures{context.threads, job.rank_flops(), host::peak_memory_bytes()});
  for (std::size_t rank = 0; rank < all.size(); ++rank) {
    RankFigures& figures = context.record.per_rank[rank];
    figures.host = context.cluster.hosts[context.cluster.host_of_rank[rank]].name;
    figures.threads = all[rank].threads;
    figures.flops = all[rank].flops;
    figures.peak_memory_bytes = all[rank].peak_memory_bytes;
  }
}

/// A kernel may have lowered OpenMP's number of threads, and the record gives those that really ran.
void recount_threads(Context& context) {
  if (const int threads = omp_get_max_threads(); threads < context.threads) {
    context.sink.note(
        fmt::format("the kernel kept to {} of its {} threads, as OpenBLAS must under a low ulimit -v",
                    threads, context.threads));
    context.record.threads = context.threads = threads;
  }
  SilentSink said_already;
  context.record.oversubscribed = note_oversubscription(context.threads, context.cluster, said_already);
}

void report_fallback(Context& context) {
  for (const std::string& fallback : context.world.all_gather(context.fallback)) {
    if (fallback.empty()) continue;
    context.sink.note(fallback);
    context.record.details.emplace_back("fallback", fallback);
    return;
  }
}

}  // namespace

Record run_kernel(const Kernel& kernel, const Options& options, const mpi::Cluster& cluster, Sink& sink) {
  const mpi::Comm& world = cluster.world;
  const Index repeat = options.integer("repeat", 0, 1, 1'000'000);
  world.on_root([&] {
    require_output(options, "output", kernel.output_formats);
    require_output(options, "trace", {".json"});
  });

  Context context(options, cluster, sink);
  Record& record = context.record;
  record.kernel = kernel.usage.name;
  const std::unique_ptr<Job> job = kernel.plan(context);

  time_job(*job, context, repeat);
  recount_threads(context);
  report_fallback(context);
  if (options.has("trace")) write_trace(options.text("trace"), context.timeline, cluster);

  const double check_start = MPI_Wtime();
  record.check = merge_verdicts(job->check(), world);
  record.check_seconds = MPI_Wtime() - check_start;
  if (!record.check.passed()) record.status = "wrong";

  if (options.has("output") && record.check.passed()) job->write_output(options.text("output"));
  add_rank_figures(*job, context);
  return record;
}

}  // namespace kplab
