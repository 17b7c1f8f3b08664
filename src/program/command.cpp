#include "program/command.hpp"

#include "core/duration.hpp"
#include "io/atomic_file.hpp"
#include "launch/launch.hpp"
#include "program/debug.hpp"
#include "program/options.hpp"
#include "program/printed_time.hpp"
#include "program/summary.hpp"
#include "run/threads.hpp"
#include "watch/state.hpp"

namespace kplab::lab {
namespace {

Usage usage_of(const char* name, const char* summary, const char* example, const char* threads) {
  using Kind = OptionSpec::Kind;
  std::vector<OptionSpec> options{
      {"ranks", Kind::number, "N", "MPI ranks (default 1)"},
      {"threads", Kind::number, "T", threads},
      {"hostfile", Kind::text, "FILE", "run on these hosts (default: this one)"},
      {"timeout", Kind::text, "TIME", "stop it after this long, and say where each rank was"}};
  for (const OptionSpec& spec : program_options()) options.push_back(spec);
  options.push_back({"trace", Kind::text, "FILE.json", "write each rank's timeline, for Perfetto"});
  options.push_back({"json", Kind::flag, "", "print only the record, with the program's output in it"});
  options.push_back(Language::locale_option());
  return {.name = name,
          .summary = summary,
          .example = example,
          .positional = "PROGRAM...",
          .options = options,
          .takes_arguments = true};
}

/// Everything that can be refused is, before the compiler takes its time.
ProgramRun read_run(const Options& options) {
  refuse_under_launcher(options.command.front());
  ProgramRun run{.arguments = options.arguments,
                 .ranks = options.integer("ranks", 1, 1, watch::most_ranks),
                 .threads = options.integer("threads", 0, 1, most_threads),
                 .hostfile = options.text("hostfile"),
                 .with = options.all("with"),
                 .limit_seconds = duration_option(options, "timeout", no_limit),
                 .time_pattern = options.text("time"),
                 .trace = options.text("trace"),
                 .attached = !options.has("json"),
                 .language = Language::from_locale(options),
                 .shows_errors = true,
                 .input_descriptor = STDIN_FILENO};
  if (options.has("time")) require_time_pattern(run.time_pattern);
  if (options.has("trace")) {
    if (io::extension_of(run.trace) != ".json")
      throw InputError(fmt::format("--trace takes a file name that ends in .json, not '{}'", run.trace));
    io::require_writable(run.trace);
  }
  return run;
}

ExitStatus show(Record record, const std::string& summary, const Options& options, Sink& sink, Sink& beside) {
  record.command = options.command;
  options.has("json") ? sink.print(to_json(record)) : beside.print("\n" + summary);
  return record.ok() ? ExitStatus::ok : ExitStatus::wrong_result;
}

}  // namespace

Usage run_usage() {
  return usage_of("run", "Compile your own program, run it on the hosts, and say where its time went.",
                  "kplab run heat.c --ranks 4 -- 2000 100",
                  "threads a rank (default: OMP_NUM_THREADS, or its share of the cores)");
}

ExitStatus run_run(const Options& options, Sink& sink, Sink& beside) {
  const ProgramRun run = read_run(options);
  const Record record = run_program(build_program(read_source(options), BuildFor::speed, sink), run, sink);
  return show(record, run_summary(record, run.language), options, sink, beside);
}

Usage debug_usage() {
  return usage_of("debug", "Run your own program slowly, and say what is wrong with it, by source line.",
                  "kplab debug heat.c --ranks 4 -- 50 3",
                  "threads a rank (default 4, if the program uses threads)");
}

ExitStatus run_debug(const Options& options, Sink& sink, Sink& beside) {
  lift_thread_limit();
  const ProgramRun run = read_run(options);
  const Record record = debug_program(read_source(options), run, sink);
  return show(record, debug_summary(record, run.language), options, sink, beside);
}

}  // namespace kplab::lab
