#include "sweep/sweeper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <set>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "sweep/agenda.hpp"
#include "sweep/program.hpp"

namespace kplab::lab {
namespace {

/// How long a healthy cluster may take to start a job that does nothing.
constexpr double answer_seconds = 30;

Origin origin_of(const Trial& trial, double wall_seconds) {
  Origin origin = trial.request.origin;
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> date{};
  origin.date.assign(date.data(), std::strftime(date.data(), date.size(), "%FT%TZ", gmtime_r(&now, &parts)));
  origin.wall_seconds = wall_seconds;
  return origin;
}

/// On one rank, a program's weak series and its strong one have the same command.
std::string as_typed(const Record& run) {
  return run.origin.launch + text_of(field(run.details, "arguments"));
}

std::string outcome_of(const Record& run) {
  if (!run.ok()) return fmt::format("{}: {}", run.status, run.reason);
  return format_seconds(run.timing.median) + (run.oversubscribed ? ", more threads than cores" : "") +
         (run.check.passed() ? "" : "; " + run.check.failure);
}

std::string time_left(double seconds) {
  return seconds >= 1 ? fmt::format(" (about {} left)", format_duration(std::round(seconds))) : "";
}

/// A program's run is compared only with those of the same files and arguments.
std::string baseline_key(const Record& run) {
  return run.origin.files + text_of(field(run.details, "arguments"));
}

/// The option and value, or the lesson, for which alone a run was refused: a mistyped word, or a source that
/// does not compile. Every run with them would fail alike. Empty if the reason may lie in how options
/// combine.
Words refused_words(const Words& words, const std::string& reason) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string& value = words[i];
    const bool is_quoted = reason.find("'" + value + "'") != std::string::npos;
    if (i == 1 && is_quoted && reason.starts_with("there is no lesson")) return {words[0], value};
    if ((is_quoted && reason.starts_with(words[i - 1] + " takes ")) ||
        reason.starts_with("cannot read " + value + ":") || reason.starts_with(value + " does not compile"))
      return {words[i - 1], value};
  }
  return {};
}

std::map<std::string, Index> count_statuses(const std::vector<Record>& runs) {
  std::map<std::string, Index> counts;
  for (const Record& run : runs) ++counts[run.status];
  return counts;
}

}  // namespace

SweepLimits::SweepLimits(const Options& options, double default_timeout_seconds)
    : budget_seconds(duration_option(options, "budget", no_limit)),
      timeout_seconds(duration_option(options, "timeout", default_timeout_seconds)) {}

Sweeper::Sweeper(std::vector<Trial> trials, const std::string& path, const SweepLimits& limits, Sink& sink)
    : trials_(std::move(trials)), path_(path), limits_(limits), sink_(sink), journal_(path) {
  std::set<std::string> commands_with_results;
  for (Record& run : read_records(path, sink)) {
    if (run.measured()) commands_with_results.insert(as_typed(run));
    Record& kept = latest_.try_emplace(run.origin.id, run).first->second;
    if (!kept.measured() || run.measured()) kept = std::move(run);
  }
  for (const auto& [id, run] : latest_) {
    if (run.is_program() && run.ok()) baselines_.emplace(baseline_key(run), &run);
  }
  Index outdated = 0;
  for (const Trial& trial : trials_) {
    const auto found = latest_.find(trial.request.origin.id);
    if (found == latest_.end() || !found->second.measured()) {
      waiting_.insert(&trial);
      outdated += static_cast<Index>(commands_with_results.count(as_typed(trial.request)));
    } else {
      forecast_.learn(trial, found->second);
      machine_ = found->second.machine;
      // A teacher's new wording needs no new run. A report counts the repeated record once.
      const std::string& words = trial.request.origin.experiment;
      if (!words.empty() && std::exchange(found->second.origin.experiment, words) != words)
        journal_.append(to_json(found->second));
    }
  }
  if (outdated == 0) return;
  sink.note(
      fmt::format("a source, a file, a setting, the host or kplab has changed since {} in {}; the old "
                  "records stay, and new ones are added",
                  counted(outdated, "run"), path));
}

void Sweeper::run() {
  if (const Index done = std::ssize(trials_) - std::ssize(waiting_); done > 0)
    sink_.print(fmt::format("{} of {} already in {}", done, counted(std::ssize(trials_), "run"), path_));
  // What hung before goes last, and under a budget the quickest goes first, so that no run starves the rest.
  std::array<std::vector<const Trial*>, 2> rounds;
  for (const Trial* trial : waiting_) {
    const auto before = latest_.find(trial->request.origin.id);
    rounds[before != latest_.end() && before->second.status == "timeout" ? 1 : 0].push_back(trial);
  }
  for (const std::vector<const Trial*>& round : rounds) {
    if (limits_.budget_seconds == no_limit) {
      for (const Trial* trial : round) make(*trial);
    } else {
      for (Agenda agenda(round, forecast_); const Trial* trial = agenda.next();) make(*trial);
    }
  }
  journal_.save();
  std::vector<std::string> counts;
  for (const auto& [status, count] : count_statuses(runs()))
    counts.push_back(fmt::format("{} {}", count, status));
  sink_.print(fmt::format("{}: {}", path_, join(counts, ", ")));
}

void Sweeper::make(const Trial& trial) {
  constexpr Index most_skips_shown = 20;
  waiting_.erase(&trial);
  if (const auto refusal = refused_.find(&trial); refusal != refused_.end()) {
    latest_[trial.request.origin.id] = keep_unmeasured(trial, trial.request, "failed", refusal->second, 0);
    return;
  }
  const Record& run = latest_[trial.request.origin.id] = attempt(trial);
  if (run.origin.wall_seconds > 0) journal_.save();
  forecast_.learn(trial, run);
  if (run.is_program() && run.ok()) baselines_.emplace(baseline_key(run), &run);
  const bool is_one_of_many_skips = run.reason == over_budget && ++over_budget_ > most_skips_shown;
  if (trial.request.reason.empty() && !is_one_of_many_skips) {
    sink_.print(fmt::format("[{}/{}] {}: {}{}", trials_.size() - waiting_.size(), trials_.size(), trial.name,
                            outcome_of(run), time_left(seconds_to_go())));
  } else if (last_reason_ != run.reason) {
    sink_.note(fmt::format("some runs are skipped: {}", last_reason_ = run.reason));
  }
  if (!run.measured() && run.status != "skipped" && !trial.program) require_cluster(trial);
}

Record Sweeper::attempt(const Trial& trial) {
  if (!trial.request.reason.empty())
    return keep_unmeasured(trial, trial.request, "skipped", trial.request.reason, 0);
  const double budget_left = limits_.seconds_left();
  const double expected = forecast_.seconds(trial).value_or(0);
  if (budget_left <= 0 || forecast_.surely_exceeds(trial, budget_left)) {
    return keep_unmeasured(trial, trial.request, "skipped", over_budget, 0);
  }

  const Stopwatch stopwatch;
  const double later = seconds_to_go();
  const std::size_t done = trials_.size() - waiting_.size() - 1;
  Launch job = trial.launch;
  job.limit_seconds = std::min(limits_.timeout_seconds, budget_left);
  job.while_waiting = [&] {
    const double left =
        std::min(later + std::max(expected - stopwatch.seconds(), 0.0), limits_.seconds_left());
    sink_.progress(static_cast<double>(done) / static_cast<double>(trials_.size()),
                   fmt::format("{}/{}{} {}", done, trials_.size(), time_left(left), trial.name));
  };
  Launched result;
  try {
    job.while_waiting();
    if (trial.program) return attempt_program(trial, job, budget_left);
    result = launch(job);
  } catch (const Interrupted& stop) {
    throw Interrupted(stop.status(), fmt::format("interrupted; {} keeps the finished runs, and the same "
                                                 "command does the rest",
                                                 path_));
  }

  // A record counts even if the launcher fails afterwards.
  if (std::optional<Record> run = parse_record(result.record); run && run->measured()) {
    run->origin = origin_of(trial, result.seconds);
    journal_.append(to_json(*run));
    machine_ = run->machine;
    return *run;
  }
  if (result.timed_out && budget_left < limits_.timeout_seconds) {
    return keep_unmeasured(trial, trial.request, "skipped", cut_by_budget, result.seconds);
  }
  machine_at_fault_ |= result.timed_out || result.status != static_cast<int>(ExitStatus::bad_input);
  if (result.timed_out) {
    return keep_unmeasured(trial, trial.request, "timeout", result.reason + "; --timeout sets it",
                           result.seconds);
  }
  // One line cannot hold a compiler's errors or a crash's backtrace.
  if (trim(result.errors).find('\n') != std::string_view::npos)
    sink_.note(trim(result.errors).substr(0, 4000));
  if (const Words refused = refused_words(trial.launch.words, result.reason); !refused.empty())
    give_up_on(refused, result.reason);
  return keep_unmeasured(trial, trial.request, "failed", result.reason, result.seconds);
}

void Sweeper::give_up_on(const Words& refused, const std::string& reason) {
  const auto has_them = [&](const Trial& trial) {
    const Words& words = trial.launch.words;
    return std::search(words.begin(), words.end(), refused.begin(), refused.end()) != words.end();
  };
  if (std::all_of(trials_.begin(), trials_.end(), has_them))
    throw InputError(reason.substr(0, reason.find_last_not_of(':') + 1));
  const std::size_t before = refused_.size();
  for (const Trial* trial : waiting_) {
    if (has_them(*trial)) refused_.try_emplace(trial, reason);
  }
  if (const auto more = static_cast<Index>(refused_.size() - before); more > 0)
    sink_.note(fmt::format("'{}' is refused, so {} with it will not start", refused.back(),
                           counted(more, "more run")));
}

Record Sweeper::attempt_program(const Trial& trial, const Launch& job, double budget_left) {
  const Record* baseline = nullptr;
  for (auto [at, end] = baselines_.equal_range(baseline_key(trial.request)); at != end; ++at) {
    const Record& other = *at->second;
    if (!can_be_baseline(other, trial.request)) continue;
    if (baseline == nullptr ||
        std::tie(other.ranks, other.threads) < std::tie(baseline->ranks, baseline->threads))
      baseline = &other;
  }
  const Stopwatch stopwatch;
  Record run = time_program(trial, job, budget_left, baseline, sink_);
  machine_ = run.machine;
  if (run.ok()) {
    run.origin = origin_of(trial, stopwatch.seconds());
    journal_.append(to_json(run));
    return run;
  }
  if (run.status == "timeout" && budget_left < limits_.timeout_seconds)
    return keep_unmeasured(trial, trial.request, "skipped", cut_by_budget, stopwatch.seconds());
  for (const Finding& finding : run.findings) {
    if (finding.severity == "error") sink_.note(finding.text);
  }
  return keep_unmeasured(trial, run, run.status, run.reason, stopwatch.seconds());
}

Record Sweeper::keep_unmeasured(const Trial& trial, Record run, const std::string& status,
                                std::string_view reason, double seconds) {
  run.status = status;
  run.reason = reason;
  run.machine = machine_;
  run.origin = origin_of(trial, seconds);
  const auto before = latest_.find(run.origin.id);
  const bool is_news =
      before == latest_.end() || before->second.status != status || before->second.reason != reason;
  const std::string line = to_json(run);
  if (is_news) journal_.append(line);
  return parse_record(line).value();  // Its figures are unknown, as a later reader will find them.
}

/// With a board down, every later run would only wait out its own time limit.
void Sweeper::require_cluster(const Trial& failed) const {
  if (failed.launch.hostfile.empty() || limits_.seconds_left() <= 0) return;
  sink_.progress(0, "checking that the cluster still answers");
  const Launched greeting = launch({.words = {"mpi", "hello"},
                                    .ranks = failed.launch.ranks,
                                    .hostfile = failed.launch.hostfile,
                                    .limit_seconds = answer_seconds});
  if (!greeting.record.empty()) return;
  throw MachineError(fmt::format(
      "the cluster does not answer ({}); '{}' finds the cause, and then the same command does the rest",
      greeting.reason, shell_line({"kplab", "doctor", "--hostfile", failed.launch.hostfile})));
}

double Sweeper::seconds_to_go() {
  // Adding up thousands of forecasts for every run would take longer than quick runs do.
  const double lasts_seconds = waiting_.size() > 200 ? 1e-4 * static_cast<double>(waiting_.size()) : 0;
  if (since_estimate_.seconds() >= lasts_seconds) {
    const double typical = forecast_.typical_seconds();
    const double budget_left = limits_.seconds_left();
    estimate_ = 0;
    for (const Trial* trial : waiting_) {
      const double expected = std::min(forecast_.seconds(*trial).value_or(typical), limits_.timeout_seconds);
      if (trial->request.reason.empty() && !(expected >= budget_left)) estimate_ += expected;
    }
    since_estimate_ = {};
  }
  return std::min(estimate_, limits_.seconds_left());
}

std::vector<Record> Sweeper::runs() const {
  std::vector<Record> runs;
  runs.reserve(trials_.size());
  for (const Trial& trial : trials_) runs.push_back(latest_.at(trial.request.origin.id));
  return runs;
}

void Sweeper::require_success() const {
  std::map<std::string, Index> counts = count_statuses(runs());
  if (counts["wrong"] > 0) {
    throw Error(ExitStatus::wrong_result,
                fmt::format("{} gave a wrong result; {} says where", counted(counts["wrong"], "run"), path_));
  }
  if (const Index lost = counts["failed"] + counts["timeout"]; lost > 0) {
    // A program that fails is wrong; kplab's own kernels fail by their options or by the machine.
    const bool program_failed = std::any_of(trials_.begin(), trials_.end(), [&](const Trial& trial) {
      const Record& run = latest_.at(trial.request.origin.id);
      return trial.program && !run.measured() && run.status != "skipped";
    });
    const ExitStatus status = program_failed      ? ExitStatus::wrong_result
                              : machine_at_fault_ ? ExitStatus::bad_machine
                                                  : ExitStatus::bad_input;
    throw Error(status, fmt::format("{} gave no result; {} says why, and the same command tries again",
                                    counted(lost, "run"), path_));
  }
}

}  // namespace kplab::lab
