#include "launch/watched_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "launch/agents.hpp"
#include "launch/hostfile.hpp"

namespace kplab::lab {
namespace {

constexpr double look_every_seconds = 0.05;
/// After one rank has failed, the others get this long to print why, or to fail in the same way.
constexpr double last_words_seconds = 0.3;
constexpr double seconds_between_looks = 0.25;
/// What is left in the launcher's pipes has come out after this much silence.
constexpr double drain_seconds = 0.15;
constexpr double launcher_exit_seconds = 5;
constexpr std::size_t most_kept_bytes = 1 << 20;

Words hosts_in(const std::string& hostfile) {
  if (hostfile.empty()) return {};
  Words names;
  for (const Host& host : hosts_of(hostfile)) names.push_back(host.name);
  return names;
}

class Supervisor {
 public:
  explicit Supervisor(const WatchedJob& job)
      : job_(job),
        agents_(job, hosts_in(job.hostfile)),
        process_(launcher_for_agents()),
        launcher_(process_) {}

  JobEnd run() {
    try {
      start();
      watch();
    } catch (...) {
      finish(false);
      throw;
    }
    finish(true);
    signals_.throw_if_caught();
    if (output_is_closed_)
      throw Interrupted(static_cast<ExitStatus>(128 + SIGPIPE), "standard output was closed");
    end_.ranks = agents_.reports();
    return std::move(end_);
  }

 private:
  Process launcher_for_agents() {
    // The student's folder may be on this host alone.
    Process process = launcher_process({.words = agents_.command(),
                                        .ranks = job_.ranks,
                                        .hostfile = job_.hostfile,
                                        .folder = job_.hostfile.empty() ? "" : "/"},
                                       this_executable());
    process.input = job_.input;
    process.input_descriptor = job_.input_descriptor;
    process.needed_files = job_.files + Words{job_.executable};
    process.most_bytes = most_kept_bytes;
    process.on_output = [this](int stream, std::string_view text) { pass_on(stream, text); };
    return process;
  }

  void pass_on(int stream, std::string_view text) {
    const bool is_shown = is_running_ && (stream == STDOUT_FILENO ? job_.shows_output : job_.shows_errors);
    while (is_shown && !text.empty() && !output_is_closed_ && signals_.caught() == 0) {
      const ssize_t count = write(stream, text.data(), text.size());
      output_is_closed_ = count < 0 && errno != EINTR && errno != EAGAIN;
      text.remove_prefix(std::max<ssize_t>(count, 0));
    }
    silence_ = {};
  }

  void tick(double seconds = look_every_seconds) {
    std::vector<pollfd> news = agents_.descriptors();
    if (!launcher_.ended()) {
      for (const pollfd& pipe : launcher_.descriptors()) news.push_back(pipe);
    }
    poll(news.data(), news.size(), static_cast<int>(seconds * 1000));
    launcher_.collect();
    agents_.collect();
    if (job_.while_waiting) job_.while_waiting();
  }

  void throw_error() const {
    if (!launcher_.result.over_limit.empty()) throw OverLimit(launcher_.result.over_limit);
    agents_.throw_error();
  }

  void start() {
    constexpr double patience_seconds = 30;
    for (const Stopwatch waited; !agents_.start_when_ready(signals_); tick()) {
      signals_.throw_if_caught();
      throw_error();
      if (!launcher_.ended() && (agents_.have_all_come() || waited.seconds() < patience_seconds)) continue;
      require_launcher_started(process_, launcher_.result);
      const std::string said(trim((launcher_.result.errors + launcher_.result.output).substr(0, 1000)));
      throw MachineError(
          fmt::format("the ranks did not start; run 'kplab doctor{}'{}",
                      job_.hostfile.empty() ? "" : " --hostfile " + shell_line({job_.hostfile}),
                      said.empty() ? "" : ". The launcher said:\n" + said));
    }
    launcher_.result.output.clear();
    launcher_.result.errors.clear();
    is_running_ = true;
  }

  void watch() {
    const Stopwatch running;
    double stop_at = no_limit;
    Stopwatch since_look;
    while (!agents_.have_all_ended() && signals_.caught() == 0 && !output_is_closed_ &&
           running.seconds() < stop_at) {
      tick();
      throw_error();
      if (agents_.has_one_failed()) {
        stop_at = std::min(stop_at, running.seconds() + last_words_seconds);
      } else if (running.seconds() > job_.limit_seconds && !agents_.have_all_ended()) {
        end_.timed_out = true;
        return;
      } else if (const std::optional<RankReports> ranks = agents_.take_look()) {
        const AfterStall next = job_.on_stall(*ranks, agents_.quiet_seconds());
        if (next == AfterStall::buffer_sends) agents_.buffer_sends();
        if ((end_.stalled = next == AfterStall::stop)) return;
      } else if (agents_.quiet_seconds() > seconds_between_looks &&
                 since_look.seconds() > seconds_between_looks) {
        agents_.look();
        since_look = {};
      }
    }
  }

  void finish(bool keeps_errors) {
    const bool ended_well = is_running_ && agents_.have_all_ended() && !agents_.has_one_failed();
    agents_.stop();
    while (agents_.are_stopping()) tick();
    // After a failure the launcher prints a page about it, which the findings say better.
    if (!ended_well) {
      silence_ = {};
      for (const Stopwatch all;
           silence_.seconds() < drain_seconds && all.seconds() < launcher_exit_seconds && !launcher_.ended();)
        tick();
      keep_output();
    }
    agents_.close();
    for (silence_ = {}; !launcher_.ended() && silence_.seconds() < (ended_well ? launcher_exit_seconds : 1);)
      tick();
    if (ended_well) keep_output();
    launcher_.stop();
    if (keeps_errors) throw_error();
  }

  void keep_output() {
    is_running_ = false;
    end_.output = launcher_.result.output;
    end_.errors = launcher_.result.errors;
  }

  const WatchedJob& job_;
  SignalCatcher signals_;
  JobEnd end_;
  bool is_running_ = false;
  bool output_is_closed_ = false;
  Stopwatch silence_;
  Agents agents_;
  Process process_;
  Child launcher_;
};

}  // namespace

JobEnd run_watched(const WatchedJob& job) {
  // A handler, unlike SIG_IGN, is not inherited. A closed pipe then shows as an error, and kplab can clean
  // up.
  std::signal(SIGPIPE, [](int /*number*/) {});
  JobEnd end = Supervisor(job).run();

  // MPI ends a job by itself after an error that the watcher does not see, and says so.
  const auto lost =
      std::find_if(end.ranks.begin(), end.ranks.end(), [](const RankReport& rank) { return rank.lost; });
  const bool mpi_ended_it = end.errors.find("MPI_") != std::string::npos;
  if (lost != end.ranks.end() && !job.hostfile.empty() && !mpi_ended_it) {
    throw MachineError(
        fmt::format("lost rank {} on {} while the program ran; run 'kplab doctor --hostfile {}'",
                    lost - end.ranks.begin(), lost->host, shell_line({job.hostfile})));
  }
  return end;
}

}  // namespace kplab::lab
