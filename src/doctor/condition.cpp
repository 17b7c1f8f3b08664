#include "doctor/condition.hpp"

#include <fmt/core.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "core/duration.hpp"
#include "core/text.hpp"
#include "io/input_file.hpp"
#include "launch/folders.hpp"
#include "launch/words.hpp"

namespace kplab::lab::doctor {
namespace {

/// None if the folder cannot be read.
std::vector<std::filesystem::path> entries_of(const std::string& folder) {
  std::vector<std::filesystem::path> paths;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone))
    paths.push_back(entry->path());
  return paths;
}

std::string setting_in(const std::string& path) {
  return std::string(trim(read_whole(path).value_or("")));
}

Index number_in(const std::string& path) {
  return parse_integer(setting_in(path)).value_or(0);
}

/// By process id: how many of its threads are computing, or waiting for a core.
std::map<Index, Index> running_threads() {
  std::map<Index, Index> counts;
  for (const std::filesystem::path& process : entries_of("/proc")) {
    const std::optional<Index> id = parse_integer(process.filename().string());
    if (!id || *id == getpid()) continue;
    for (const std::filesystem::path& thread : entries_of(process / "task")) {
      const std::string stat = setting_in(thread / "stat");  // ID (NAME) STATE ...
      if (stat.substr(stat.rfind(')') + 1).starts_with(" R")) ++counts[*id];
    }
  }
  return counts;
}

/// Only what runs at every look counts, and not a passing command.
void watch_processes(Condition& condition) {
  constexpr int looks = 5;
  constexpr int microseconds_between_looks = 80'000;
  std::map<Index, Index> fewest = running_threads();
  for (int look = 1; look < looks; ++look) {
    usleep(microseconds_between_looks);
    std::map<Index, Index> now = running_threads();
    for (auto& [id, count] : fewest) count = std::min(count, now[id]);
  }
  Index most = 0;
  for (const auto& [id, count] : fewest) {
    condition.busy_cores += count;
    if (count <= most) continue;
    most = count;
    condition.busiest_id = id;
  }
  condition.busiest_name = setting_in(fmt::format("/proc/{}/comm", condition.busiest_id));
}

/// `otherwise` for a folder that cannot be written, and -1 if its disk gives no size.
double free_bytes_in(const std::string& folder, double otherwise) {
  struct statvfs disk {};
  if (access(folder.c_str(), W_OK) != 0 || statvfs(folder.c_str(), &disk) != 0) return otherwise;
  if (disk.f_blocks == 0) return -1;
  const bool has_no_inodes = disk.f_files > 0 && disk.f_favail == 0;
  return has_no_inodes ? 0 : static_cast<double>(disk.f_bavail) * disk.f_frsize;
}

void read_folder(const std::string& folder, Condition& condition) {
  condition.free_bytes = free_bytes_in(folder, -1);
  // A folder such as /usr/bin is nobody's coursework, and would take too long.
  constexpr double most_seconds = 2;
  constexpr std::uintmax_t most_bytes = 50'000'000;
  const Stopwatch stopwatch;
  for (const std::filesystem::path& path : entries_of(folder)) {
    std::error_code no_plain_file;
    if (std::filesystem::file_size(path, no_plain_file) <= most_bytes &&
        access(path.c_str(), R_OK | X_OK) == 0 && stopwatch.seconds() < most_seconds) {
      condition.programs[path.filename()] = digest_of_file(path);
    }
  }
}

/// Of a list such as `0-2,5`.
Index count_cores(const std::string& list) {
  Index count = 0;
  for (const std::string& range : split(list, ',')) {
    const Words ends = split(range, '-');
    if (const auto last = parse_integer(ends.back()))
      count += *last - parse_integer(ends.front()).value_or(0) + 1;
  }
  return count;
}

}  // namespace

void read_processor(const std::string& sys, Condition& condition) {
  const std::string cpu = sys + "/devices/system/cpu/";
  // With hyper-threading off, the second threads are present and offline, as they should be.
  const bool lacks_threads = setting_in(cpu + "smt/control").ends_with("off");
  condition.present_cores = count_cores(setting_in(cpu + (lacks_threads ? "online" : "present")));
  condition.scheduled_cores =
      count_cores(setting_in(cpu + "online")) - count_cores(setting_in(cpu + "isolated"));

  for (const std::filesystem::path& policy : entries_of(cpu + "cpufreq")) {
    const std::string governor = setting_in(policy / "scaling_governor");
    const std::string driver = setting_in(policy / "scaling_driver");
    // With these drivers the processor chooses its own speed, and `powersave` is the usual governor.
    const bool sets_own_speed = driver == "intel_pstate" || driver == "amd-pstate-epp";
    if ((governor == "powersave" && !sets_own_speed) || governor == "conservative" || governor == "userspace")
      condition.slow_governor = governor;
    const auto top = static_cast<double>(number_in(policy / "cpuinfo_max_freq"));
    const auto limit = static_cast<double>(number_in(policy / "scaling_max_freq"));
    if (top > 0 && limit > 0 && !sets_own_speed)
      condition.speed_limit = std::min(condition.speed_limit, limit / top);
  }
  for (const std::filesystem::path& device : entries_of(sys + "/class/thermal")) {
    const std::string type = setting_in(device / "type");
    const bool slows_cores = type == "Processor" || type.find("cpufreq") != std::string::npos;
    condition.is_hot |= slows_cores && number_in(device / "cur_state") > 0;
  }
}

Condition find_condition(const std::string& folder) {
  Condition condition;
  watch_processes(condition);
  read_folder(folder, condition);
  condition.shared_memory_bytes = free_bytes_in("/dev/shm", 0);
  read_processor("/sys", condition);
  return condition;
}

std::string digest_of_file(const std::string& path) {
  const io::InputFile file = io::InputFile::open(path);
  std::uint32_t hash = 2166136261U;  // FNV-1a
  for (const unsigned char byte : file.bytes()) hash = (hash ^ byte) * 16777619U;
  return fmt::format("{:08x}", hash);
}

}  // namespace kplab::lab::doctor
