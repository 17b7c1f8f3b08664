#include "run/context.hpp"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/host.hpp"
#include "core/simd.hpp"
#include "core/text.hpp"
#include "run/threads.hpp"

namespace kplab {
namespace {

Schedule read_schedule(const Options& options) {
  const std::string name = options.choice("schedule", {"auto", "phases", "overlap"});
  if (name == "auto") return Schedule::automatic;
  return name == "phases" ? Schedule::phases : Schedule::overlap;
}

}  // namespace

Context::Context(const Options& options, const mpi::Cluster& cluster, Sink& sink)
    : options(options),
      cluster(cluster),
      world(cluster.world),
      sink(sink),
      fill(Fill::parse(options.text("fill", "random"))),
      seed(options.integer("seed", 1, 0, std::numeric_limits<Index>::max())),
      data(options.choice("data", {"root", "local"}) == "root" ? DataMode::root : DataMode::local),
      schedule(read_schedule(options)) {
  world.agree([&] {
    simd::select_level(options.text("simd", "auto"));  // The hosts' CPUs may differ.
    threads = choose_threads(options, cluster);
  });
  if (const int wanted = std::exchange(threads, use_threads(threads)); threads < wanted) {
    sink.note(fmt::format("a rank has {} instead of {}, because of {}", counted(threads, "thread"), wanted,
                          threads == thread_limit()
                              ? "OMP_THREAD_LIMIT or OMP_MAX_ACTIVE_LEVELS"
                              : "a limit on memory or processes; see ulimit -a and OMP_STACKSIZE"));
  }
  oversubscribed = note_oversubscription(threads, cluster, sink);

  record.command = options.command;
  record.seed = static_cast<Index>(seed);
  record.fill = options.text("fill", "random");
  record.data = data == DataMode::root ? "root" : "local";
  record.ranks = world.size();
  record.threads = threads;
  record.hosts = static_cast<Index>(cluster.hosts.size());
  record.oversubscribed = oversubscribed;
  record.machine = describe_machine();
  for (auto& [name, value] : record.machine) {
    if (name == "cores") value = Index{cluster.my_host().cores};  // The launcher may pin each rank to one.
  }
}

void Context::forbid_files_when_local(const std::vector<std::string>& file_options) const {
  for (const std::string& name : file_options) {
    if (data == DataMode::local && options.has(name)) {
      throw InputError(fmt::format(
          "--data local makes its input on each rank, so it cannot read --{}; use --data root", name));
    }
  }
}

bool Context::choose_overlap(Overlap implementation, double input_values) {
  // Below this, cutting the work up costs more than the transfers that it would hide.
  constexpr double fewest_values = 1 << 16;
  if (schedule == Schedule::overlap && implementation == Overlap::never) {
    throw InputError(fmt::format("--impl {} runs under --schedule phases only", record.impl));
  }
  const bool helps =
      implementation == Overlap::by_default && world.size() > 1 && input_values >= fewest_values;
  const bool overlap = schedule == Schedule::automatic ? helps : schedule == Schedule::overlap;
  record.schedule = overlap ? "overlap" : schedule == Schedule::own ? "own" : "phases";
  return overlap;
}

void Context::require_memory(double bytes_on_this_rank, const std::string& advice) const {
  const double needed = cluster.local.sum(bytes_on_this_rank);
  world.agree([&] {
    const double available = host::available_memory_bytes();
    if (needed > available) {
      throw InputError(fmt::format("this needs {} of memory on {}, which has {} free; {}",
                                   format_bytes(needed), cluster.my_host().name, format_bytes(available),
                                   advice));
    }
  });
}

}  // namespace kplab
