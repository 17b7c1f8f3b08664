#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/duration.hpp"
#include "sweep/forecast.hpp"
#include "sweep/journal.hpp"

namespace kplab::lab {

struct SweepLimits {
  /// Reads `--budget` and `--timeout`. The budget starts now.
  SweepLimits(const Options& options, double default_timeout_seconds);

  double seconds_left() const { return budget_seconds - clock.seconds(); }

  double budget_seconds;
  double timeout_seconds;
  Stopwatch clock;
};

/// Makes the runs that a records file lacks, and appends each one's record as it ends.
class Sweeper {
 public:
  Sweeper(std::vector<Trial> trials, const std::string& path, const SweepLimits& limits, Sink& sink);

  /// Throws on Ctrl-C, if every run has the same mistyped word, and when the cluster stops answering.
  void run();

  /// After `run`, the latest record of each trial, in the trials' order.
  std::vector<Record> runs() const;
  /// Throws if any of them is wrong, failed or timed out.
  void require_success() const;

 private:
  void make(const Trial& trial);
  Record attempt(const Trial& trial);
  /// Other runs with these words fail without starting. If every run has them, it throws.
  void give_up_on(const Words& refused, const std::string& reason);
  Record attempt_program(const Trial& trial, const Launch& job, double budget_left);
  /// `run` is what is known of it.
  Record keep_unmeasured(const Trial& trial, Record run, const std::string& status, std::string_view reason,
                         double seconds);
  void require_cluster(const Trial& failed) const;
  /// NaN until there is something to go by.
  double seconds_to_go();

  std::vector<Trial> trials_;
  std::string path_;
  SweepLimits limits_;
  Sink& sink_;
  Journal journal_;
  Forecast forecast_;
  std::map<std::string, Record> latest_;
  /// The programs' results in `latest_`, by `baseline_key`.
  std::multimap<std::string, const Record*> baselines_;
  std::set<const Trial*> waiting_;
  std::map<const Trial*, std::string> refused_;
  double estimate_ = unknown;
  Stopwatch since_estimate_;
  Index over_budget_ = 0;
  std::string last_reason_;
  Fields machine_ = describe_machine();
  bool machine_at_fault_ = false;
};

}  // namespace kplab::lab
