// The launching side of the talk with the ranks' agents, which launch/agent.hpp pictures.
#pragma once

#include <list>

#include "launch/file_copy.hpp"
#include "launch/folders.hpp"
#include "launch/watched_job.hpp"

namespace kplab::lab {

class Agents {
 public:
  Agents(const WatchedJob& job, const Words& hosts);

  /// What follows `kplab` on an agent's command line.
  Words command() const;
  /// One of these is ready when there is something to collect.
  std::vector<pollfd> descriptors() const;
  void collect();
  /// Throws a MachineError or an OverLimit if an agent has reported one.
  void throw_error() const;

  bool have_all_come() const;
  /// Takes the next step that it can: sends the files, or starts the ranks. True once they have started.
  bool start_when_ready(const SignalCatcher& signals);

  bool have_all_ended() const;
  bool has_one_failed() const;
  /// How long every rank has been blocked or ended, with no change.
  double quiet_seconds() const;
  /// Asks for the ranks' states. `take_look` gives them once all have come, if no rank has moved since.
  void look();
  std::optional<RankReports> take_look();
  void buffer_sends();

  void stop();
  bool are_stopping() const;
  /// Lets the agents exit.
  void close();
  RankReports reports() const;

 private:
  struct Rank {
    Connection* line = nullptr;
    /// Those that it may use, and its share of them.
    std::vector<int> cores;
    std::vector<int> own_cores;
    Index core_quota = 1;
    Index thread_limit = 1;
    /// The first rank of its host.
    int leader = 0;
    Index quiet_at = WatchedRank::busy;
    bool has_looked = false;
    bool has_failed = false;
    bool has_ended = false;
    bool has_reported = false;
    bool has_left = false;
    std::string identity;
    std::string host;
    Index host_cores = 1;
    Index threads = 1;
    /// On a leader: the folder that stands for / on its host. The launching host has none.
    std::optional<std::string> root;
    RankReport report;
  };

  void greet(Connection& line, const Json& hello);
  void hear(Rank& rank, const Json& message);
  void share_out_cores();
  void send_files(Rank& leader, const SignalCatcher& signals);
  Json order_for(int number) const;
  void tell_all(const Json& message);

  const WatchedJob& job_;
  Listener listener_;
  std::string token_;
  std::string folder_;
  ScratchFolder logs_;
  FileReceiver returned_files_;
  std::list<Connection> lines_;
  std::vector<Connection*> unknown_lines_;
  std::vector<Rank> ranks_;
  std::string error_;
  std::string over_limit_;
  bool has_sent_files_ = false;
  Stopwatch since_change_;
  Stopwatch since_news_;
};

}  // namespace kplab::lab
