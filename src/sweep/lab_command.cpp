#include <fmt/core.h>

#include <filesystem>

#include "io/atomic_file.hpp"
#include "io/input_file.hpp"
#include "report/command.hpp"
#include "sweep/command.hpp"
#include "sweep/lab_plan.hpp"
#include "sweep/sweeper.hpp"

namespace kplab::lab {
namespace {

std::string made_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw InputError(fmt::format("cannot make the folder {}: {}", path, error.message()));
  return path.substr(0, path.find_last_not_of('/') + 1);
}

/// `--source`, and the student's own work unless it is an executable.
Words sources_to_list(const Options& options) {
  Words paths;
  for (const std::string& path : options.all("impl")) {
    if (std::filesystem::is_directory(path) || io::InputFile::open(path).text()) paths.push_back(path);
  }
  return paths + options.all("source");
}

}  // namespace

Usage lab_usage() {
  using Kind = OptionSpec::Kind;
  Usage usage{
      .name = "lab",
      .summary = "Do one of the course's experiments, or your own, and write its records and its report.",
      .example = "kplab lab matrix --quick",
      .positional = "NAME | ./FILE.json",
      .options =
          {{"output", Kind::text, "DIR",
            "the folder for the records, notes.md and report.html (default lab-NAME)"},
           {"quick", Kind::flag, "", "small sizes, to try it in under a minute"},
           {"hostfile", Kind::text, "FILE", "run on these hosts"},
           {"budget", Kind::text, "TIME", "end within this time, such as 10m, and skip what would not fit"},
           {"timeout", Kind::text, "TIME", "stop any run that takes longer (default: set by the experiment)"},
           {"impl", Kind::text, "FILE", "run your own kernel or whole program too; may be repeated"},
           {"beside", Kind::text, "KERNEL",
            "whose table your program joins; its arguments follow -- (default {n})"},
           {"time", Kind::text, "PATTERN", "take the time that your program prints, as in 'took (\\S+) ms'"},
           source_option(),
           Language::option()},
      .choices_title = "Experiments",
      .takes_arguments = true};
  for (const std::string& name : experiment_names())
    usage.choices.push_back({name, read_experiment(name, {}).title});
  return usage;
}

ExitStatus run_lab(const Options& options, Sink& sink) {
  constexpr double quick_timeout_seconds = 120;
  refuse_under_launcher("lab");
  require_hostfile(options);
  const Language language = Language::from(options);
  const Experiment experiment = read_experiment(options.positional.front(), language);
  const std::vector<Part> listings = listings_of(sources_to_list(options));
  const SweepLimits limits(options,
                           options.has("quick") ? quick_timeout_seconds : experiment.timeout_seconds);
  const std::string folder = made_folder(options.text("output", "lab-" + experiment.name));
  const std::string report = folder + "/report.html";
  io::require_writable(report);
  for (const auto& [name, contents] : experiment.files) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    if (!std::filesystem::exists(path)) io::write_file(path, contents);
  }

  const std::string records = folder + "/records.jsonl";
  Sweeper sweeper(plan_lab(experiment, options, folder, sink), records, limits, sink);
  sweeper.run();
  write_report(sweeper.runs(), {.notes = read_or_start_notes(records, language, sink), .listings = listings},
               language, report, sink);
  sweeper.require_success();
  return ExitStatus::ok;
}

}  // namespace kplab::lab
