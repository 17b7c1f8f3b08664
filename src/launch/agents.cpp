#include "launch/agents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <set>

#include "core/partition.hpp"
#include "launch/agent.hpp"
#include "launch/sandbox.hpp"
#include "run/record.hpp"
#include "run/threads.hpp"

namespace kplab::lab {
namespace {

namespace fs = std::filesystem;

/// An agent that is told to stop, and then sends nothing for this long, is gone.
constexpr double stop_seconds = 8;

std::string absolute(const std::string& path) {
  return fs::absolute(path).lexically_normal();
}

std::string new_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

Words with_log(Words words, const std::string& log) {
  for (std::string& word : words) {
    if (const std::size_t at = word.find(log_placeholder); at != std::string::npos)
      word.replace(at, std::string_view(log_placeholder).size(), log);
  }
  return words;
}

}  // namespace

Agents::Agents(const WatchedJob& job, const Words& hosts)
    : job_(job),
      listener_(hosts),
      token_(new_token()),
      folder_(fs::current_path()),
      returned_files_(folder_),
      ranks_(job.ranks) {}

Words Agents::command() const {
  return {agent_word, listener_.address(), token_};
}

std::vector<pollfd> Agents::descriptors() const {
  std::vector<pollfd> all{{have_all_come() ? -1 : listener_.descriptor(), POLLIN, 0}};
  for (const Connection& line : lines_) all.push_back({line.descriptor(), POLLIN, 0});
  return all;
}

void Agents::collect() {
  for (int socket = 0; !have_all_come() && (socket = listener_.accept()) >= 0;)
    unknown_lines_.push_back(&lines_.emplace_back(socket));
  std::erase_if(unknown_lines_, [&](Connection* line) {
    const std::optional<Json> hello = line->receive();
    if (hello) greet(*line, *hello);
    return hello.has_value();
  });
  for (Rank& rank : ranks_) {
    if (rank.line == nullptr) continue;
    while (const std::optional<Json> message = rank.line->receive()) hear(rank, *message);
    if (!rank.line->is_open() && !rank.has_left) rank.has_left = rank.has_failed = true;
  }
}

void Agents::greet(Connection& line, const Json& hello) {
  if (!hello.contains("token") || hello["token"] != token_) return line.close();
  const int number = hello["rank"];
  if (hello["version"] != version() || hello["layout"] != sizeof(watch::State)) {
    error_ = fmt::format("{} has another build of kplab than this host; deploy it again",
                         hello["host"].get<std::string>());
  } else if (number < 0 || number >= job_.ranks || ranks_[number].line != nullptr) {
    error_ = "the launcher did not number the ranks as kplab's MPI does; run 'kplab doctor'";
  } else {
    Rank& rank = ranks_[number];
    rank.line = &line;
    hello["host"].get_to(rank.host);
    hello["identity"].get_to(rank.identity);
    hello["cores"].get_to(rank.cores);
    rank.core_quota = hello.value("core_quota", most_threads);
    rank.thread_limit = hello.value("thread_limit", most_threads);
  }
}

void Agents::hear(Rank& rank, const Json& message) {
  since_news_ = {};
  if (message.contains("file")) {
    try {
      if (error_.empty() && !job_.hostfile.empty()) returned_files_.take(message);
    } catch (const std::exception& error) {
      error_ = fmt::format("cannot keep a file that rank 0 wrote: {}", error.what());
    }
  } else if (message.contains("error")) {
    error_ = message["error"];
  } else if (message.contains("over_limit")) {
    over_limit_ = message["over_limit"];
  } else if (message.contains("folder")) {
    rank.root = message["folder"];
  } else if (message.contains("report")) {
    rank.report = RankReport::decode(message["report"]);
    rank.has_looked = true;
  } else if (message.contains("final_report")) {
    rank.report = RankReport::decode(message["final_report"]);
    rank.has_reported = true;
  } else {
    since_change_ = {};
    rank.quiet_at = message.value("quiet", WatchedRank::busy);
    rank.has_ended |= message.contains("ended");
    rank.has_left |= message.contains("last");
    rank.has_failed |=
        message.value("ended", false) || message.contains("failed") || (rank.has_left && !rank.has_ended);
  }
}

void Agents::throw_error() const {
  if (!over_limit_.empty()) throw OverLimit(over_limit_);
  if (!error_.empty()) throw MachineError(error_);
}

bool Agents::have_all_come() const {
  return std::all_of(ranks_.begin(), ranks_.end(), [](const Rank& rank) { return rank.line != nullptr; });
}

void Agents::share_out_cores() {
  for (Rank& rank : ranks_) {
    std::vector<const Rank*> neighbours;
    std::set<int> cores;
    for (const Rank& other : ranks_) {
      if (other.identity != rank.identity) continue;
      neighbours.push_back(&other);
      cores.insert(other.cores.begin(), other.cores.end());
    }
    rank.leader = static_cast<int>(neighbours.front() - ranks_.data());
    rank.host_cores = std::min<Index>(std::ssize(cores), rank.core_quota);
    const Index place = std::find(neighbours.begin(), neighbours.end(), &rank) - neighbours.begin();
    rank.threads = job_.threads > 0 ? job_.threads
                                    : default_threads(rank.host_cores, static_cast<Index>(neighbours.size()),
                                                      place, static_cast<Index>(rank.cores.size()));
    rank.threads = std::min(rank.threads, rank.thread_limit);
    rank.own_cores = rank.cores;
    if (rank.cores.size() < cores.size()) continue;  // The launcher has shared them out.
    const Range share = even_share({0, std::ssize(cores)}, std::ssize(neighbours), place);
    rank.own_cores = share.empty()
                         ? std::vector{rank.cores[place % cores.size()]}
                         : std::vector(rank.cores.begin() + share.begin, rank.cores.begin() + share.end);
  }
}

// Each file keeps its whole path below the host's scratch folder, so that relative paths lead to it as here.
void Agents::send_files(Rank& leader, const SignalCatcher& signals) {
  for (const std::string& path :
       job_.files + (job_.library != WatchLibrary::none ? Words{job_.executable} : Words{})) {
    for (const std::string& file : files_under(path)) {
      signals.throw_if_caught();
      send_file(*leader.line, file, absolute(file));
    }
  }
  leader.line->send({{"prepare", folder_}});
}

Json Agents::order_for(int number) const {
  const Rank& rank = ranks_[number];
  const std::string& root = *ranks_[rank.leader].root;
  const std::string log = fmt::format("{}/.kplab-log-{}-", root.empty() ? logs_.path() : root, number);
  Words arguments = job_.arguments;
  for (std::string& word : arguments) {
    const auto holds_it = [&](const std::string& file) {
      return word == absolute(file) || word.starts_with(absolute(file) + "/");
    };
    if (std::any_of(job_.files.begin(), job_.files.end(), holds_it)) word.insert(0, root);
  }
  // On this host alone, the limits on the launcher cover every rank.
  const Sandbox* sandbox = job_.hostfile.empty() ? nullptr : Confined::current();
  const auto numbers = [](const Limits& limits) {
    return Json::array(
        {limits.memory_megabytes, limits.processes, limits.output_megabytes, limits.file_megabytes});
  };
  return {
      {"limits", sandbox != nullptr ? numbers(sandbox->limits()) : Json()},
      {"executable", (job_.library != WatchLibrary::none ? root : "") + absolute(job_.executable)},
      {"checker", with_log(job_.checker, log)},
      {"arguments", arguments},
      {"environment", with_log(job_.environment, log) + Words{fmt::format("OMP_NUM_THREADS={}", rank.threads),
                                                              "OMP_DYNAMIC=false", "PWD=" + root + folder_}},
      {"cores", rank.own_cores},
      {"folder", root + folder_},
      {"returns_files", number == 0 && !root.empty()},
      {"log", log},
      {"library", job_.library},
      {"tracing", job_.settings.tracing},
      {"debugging", job_.settings.debugging},
      {"sees_every_message", job_.settings.sees_every_message},
      {"fixes_addresses", job_.fixes_addresses}};
}

bool Agents::start_when_ready(const SignalCatcher& signals) {
  if (!have_all_come()) return false;
  if (!std::exchange(has_sent_files_, true)) {
    share_out_cores();
    for (Rank& rank : ranks_) {
      if (&rank != &ranks_[rank.leader]) continue;
      rank.identity == host_identity() ? static_cast<void>(rank.root = "") : send_files(rank, signals);
    }
  }
  for (const Rank& rank : ranks_) {
    if (rank.has_left && error_.empty())
      error_ = fmt::format("lost {} while copying the program to it", rank.host);
    if (!ranks_[rank.leader].root) return false;
  }
  for (int number = 0; number < job_.ranks; ++number)
    ranks_[number].line->send({{"start", order_for(number)}});
  return true;
}

bool Agents::have_all_ended() const {
  return std::all_of(ranks_.begin(), ranks_.end(), [](const Rank& rank) { return rank.has_ended; });
}

bool Agents::has_one_failed() const {
  return std::any_of(ranks_.begin(), ranks_.end(), [](const Rank& rank) { return rank.has_failed; });
}

double Agents::quiet_seconds() const {
  const auto is_quiet = [](const Rank& rank) { return rank.has_ended || rank.quiet_at != WatchedRank::busy; };
  return std::all_of(ranks_.begin(), ranks_.end(), is_quiet) ? since_change_.seconds() : 0;
}

void Agents::look() {
  tell_all({{"look", true}});
}

std::optional<RankReports> Agents::take_look() {
  if (!std::all_of(ranks_.begin(), ranks_.end(), [](const Rank& rank) { return rank.has_looked; }))
    return std::nullopt;
  bool has_moved = quiet_seconds() == 0;
  for (Rank& rank : ranks_) {
    rank.has_looked = false;
    rank.report.ended = rank.has_ended;
    has_moved |= !rank.has_ended && rank.report.progress != rank.quiet_at;
  }
  return has_moved ? std::nullopt : std::optional(reports());
}

void Agents::buffer_sends() {
  for (Rank& rank : ranks_) rank.quiet_at = WatchedRank::busy;
  tell_all({{"buffer_sends", true}});
}

void Agents::stop() {
  since_news_ = {};
  tell_all({{"stop", true}});
}

bool Agents::are_stopping() const {
  const auto is_busy = [](const Rank& rank) { return rank.line != nullptr && !rank.has_left; };
  return since_news_.seconds() < stop_seconds && std::any_of(ranks_.begin(), ranks_.end(), is_busy);
}

void Agents::close() {
  for (Connection& line : lines_) line.close();
  for (Rank& rank : ranks_) rank.report.lost = !rank.has_reported;
}

RankReports Agents::reports() const {
  RankReports all;
  for (const Rank& rank : ranks_) {
    RankReport& report = all.emplace_back(rank.report);
    report.host = rank.host;
    report.host_number = rank.leader;
    report.host_cores = rank.host_cores;
    report.threads = rank.threads;
  }
  return all;
}

void Agents::tell_all(const Json& message) {
  for (Rank& rank : ranks_) {
    if (rank.line != nullptr) rank.line->send(message);
  }
}

}  // namespace kplab::lab
