#include "sweep/command.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "io/atomic_file.hpp"
#include "problems/table.hpp"
#include "program/options.hpp"
#include "sweep/program.hpp"
#include "sweep/sweeper.hpp"

namespace kplab::lab {

Usage sweep_usage() {
  using Kind = OptionSpec::Kind;
  std::vector<OptionSpec> options{
      {"output", Kind::text, "FILE.jsonl",
       "add the records here, and skip runs that it has (default NAME.jsonl)"},
      {"ranks", Kind::number, "LIST", "rank counts, as a list such as 1,2,4 or 1-4 (default 1)"},
      {"hostfile", Kind::text, "FILE", "run on these hosts"},
      {"budget", Kind::text, "TIME", "end within this time, such as 10m, and skip what would not fit"},
      {"timeout", Kind::text, "TIME", "stop any run that takes longer (default 10m)"}};
  options.push_back(
      {"set", Kind::text, "NAME=LIST", "each value in turn replaces {NAME} in a program's arguments"});
  for (const OptionSpec& spec : program_options()) options.push_back(spec);
  options.push_back(Language::locale_option());
  for (const OptionSpec& spec : sweepable_options()) options.push_back(spec);
  std::vector<Choice> choices;
  for (const Kernel& kernel : kernels()) choices.push_back({kernel.usage.name, kernel.usage.summary});
  return {
      .name = "sweep",
      .summary = "Run a kernel or your program with each combination of the options, and keep the records.",
      .example = "kplab sweep gemm --n 500,1000 --ranks 1-4 --threads 1 --output gemm.jsonl",
      .positional = "KERNEL [LESSON]... | PROGRAM...",
      .options = options,
      .choices_title = "Kernels",
      .choices = choices,
      .takes_arguments = true};
}

ExitStatus run_sweep(const Options& options, Sink& sink) {
  constexpr double default_timeout_seconds = 600;
  refuse_under_launcher("sweep");
  require_hostfile(options);
  const SweepLimits limits(options, default_timeout_seconds);
  if (options.has("output") && io::extension_of(options.text("output")) != ".jsonl") {
    throw InputError(
        fmt::format("--output takes a file name that ends in .jsonl, not '{}'", options.text("output")));
  }
  const bool is_program = names_program(options);
  std::vector<Trial> trials = is_program ? plan_program(options, sink) : plan_trials(options);
  const std::string parent = parent_line(options);
  for (Trial& trial : trials) trial.request.origin.parent = parent;

  const Record& first = trials.front().request;
  const std::string name = is_program ? std::filesystem::path(first.impl).stem().string() : first.kernel;
  const std::string path = options.text("output", name + ".jsonl");
  Sweeper sweeper(std::move(trials), path, limits, sink);
  sweeper.run();
  sweeper.require_success();
  return ExitStatus::ok;
}

}  // namespace kplab::lab
