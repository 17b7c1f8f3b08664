#include "grade/class.hpp"
#include "grade/commands.hpp"
#include "launch/launch.hpp"
#include "run/threads.hpp"

namespace kplab::lab {

Usage check_usage() {
  std::vector<OptionSpec> options = submission_options();
  for (const OptionSpec& spec : marking_options()) options.push_back(spec);
  options.push_back(Language::locale_option());
  return {.name = "check",
          .summary = "Try your own program or kernel on awkward cases, time it, and give it a score.",
          .example = "kplab check heat --impl heat",
          .positional = "ASSIGNMENT|KERNEL [FILE]...",
          .options = options,
          .takes_arguments = true};
}

ExitStatus run_check(const Options& options, Sink& sink) {
  refuse_under_launcher("check");
  require_hostfile(options);
  lift_thread_limit();
  const std::optional<Index> earlier_seed = check_submission_options(options);
  return mark_submissions(*make_marker(options, earlier_seed, sink), options, sink);
}

}  // namespace kplab::lab
