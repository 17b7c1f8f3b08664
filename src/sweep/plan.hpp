// From lists of values to the runs that they stand for.
#pragma once

#include <string>
#include <vector>

#include "core/options.hpp"
#include "launch/launch.hpp"
#include "program/run.hpp"

namespace kplab::lab {

/// One run to be made.
struct Trial {
  /// For a program, the words are those of the `kplab run` that would do the same.
  Launch launch{};
  /// What is known beforehand, which is all that is recorded of a run that gives no record. If `reason` is
  /// set, the run is skipped for that reason.
  Record request{};
  /// Trials of one series differ in their sizes alone.
  std::string series{};
  /// Proportional to the operations, within a series.
  double work = 1;
  /// `--repeat`, or 0.
  Index repeat = 0;
  /// As the progress lines call it.
  std::string name{};
  /// Null for one of kplab's kernels.
  std::shared_ptr<const Built> program{};
  ProgramRun run{};
};

constexpr Index most_trials = 10'000;
constexpr Index most_ranks = 4096;

void require_few_trials(std::size_t count);

/// The options of every kernel that a sweep can vary, each once.
std::vector<OptionSpec> sweepable_options();

/// The values that one use of an option stands for: `1,4-6` is 1, 4, 5 and 6.
std::vector<std::string> expand_list(const OptionSpec& spec, const std::string& list);

/// The values of all its uses, each once.
Words values_of(const OptionSpec& spec, const Words& lists);

/// The sweep's or lab's own command line. Every record repeats it, so a very long one is cut.
std::string parent_line(const Options& options);

/// Empty if there is no such file.
std::string file_digest(const std::string& path);

/// Gives each trial its command and its origin. Its id follows from its series, its shape, its files, and
/// whatever else makes a run another run.
void identify(std::vector<Trial>& trials, const std::string& hostfile);

/// Every combination. The positional words name the kernel, then any lessons; `ranks` and `hostfile` are
/// read besides the kernel's options.
std::vector<Trial> plan_trials(const Options& options);

}  // namespace kplab::lab
