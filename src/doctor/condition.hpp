// What changes on a host from day to day, and spoils a job or its timing.
#pragma once

#include <map>
#include <string>

#include "core/index.hpp"

namespace kplab::lab::doctor {

struct Condition {
  /// What other processes use, and the one that uses most.
  Index busy_cores = 0;
  Index busiest_id = 0;
  std::string busiest_name{};

  /// Of the working folder's disk. Negative where that is not known, or the folder is not for writing.
  double free_bytes = -1;
  /// What is free in /dev/shm. Negative where that is not known.
  double shared_memory_bytes = -1;
  /// A hash of each executable in the working folder, by name.
  std::map<std::string, std::string> programs{};

  /// What the processor has, and what Linux gives to programs.
  Index present_cores = 0;
  Index scheduled_cores = 0;
  /// Empty unless it holds the processor's speed down.
  std::string slow_governor{};
  bool is_hot = false;
  /// The most that a core may now run at, as a part of its top speed.
  double speed_limit = 1;
};

/// Takes a fraction of a second, in which it watches the other processes.
Condition find_condition(const std::string& folder);

/// The part that comes from /sys, which is at `sys`.
void read_processor(const std::string& sys, Condition& condition);

/// A hash of the file's bytes.
std::string digest_of_file(const std::string& path);

}  // namespace kplab::lab::doctor
