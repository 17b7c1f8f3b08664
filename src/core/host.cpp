#include "core/host.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "core/text.hpp"

namespace kplab::host {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The rest of the first line of `path` that starts with `key`, without the separator.
std::string field(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const auto start = line.find_first_not_of(" \t:", key.size());
    return start == std::string::npos ? "" : line.substr(start);
  }
  return "";
}

double number(const std::string& path, std::string_view key, double fallback) {
  const std::string text = field(path, key);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  return end == text.c_str() ? fallback : value;
}

/// The folders of this process's control group and of those above it, whose limits all apply. In version 1
/// each controller has a tree of its own; version 2 has one tree, without a name.
std::vector<std::string> control_groups(const std::string& controller = "") {
  std::vector<std::string> folders{"/sys/fs/cgroup/" + controller};
  std::ifstream file("/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {  // 4:cpu,cpuacct:/a/b
    const std::vector<std::string> names = split(split(line, ':').at(1), ',');
    if (std::count(names.begin(), names.end(), controller) == 0) continue;
    for (const std::string& level : split(line.substr(line.find('/') + 1), '/'))
      folders.push_back(folders.back() + "/" + level);
  }
  return folders;
}

double control_group_room_bytes() {
  double room = unlimited;
  for (const std::string& folder : control_groups()) {
    room = std::min(
        room, number(folder + "/memory.max", "", unlimited) - number(folder + "/memory.stat", "anon ", 0));
  }
  return room;
}

double ulimit_bytes(int resource) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur);
}

double ulimit_room_bytes(int resource, std::string_view key_of_use) {
  return ulimit_bytes(resource) - 1024 * number("/proc/self/status", key_of_use, 0);
}

}  // namespace

std::string name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string cpu_model() {
  std::string model = field("/proc/cpuinfo", "model name");
  if (!model.empty()) return model;
  // Arm processors give numbers instead of a name.
  utsname system{};
  uname(&system);
  model = system.machine;
  const std::string part = field("/proc/cpuinfo", "CPU part");
  if (part.empty()) return model;
  return model + " implementer " + field("/proc/cpuinfo", "CPU implementer") + " part " + part;
}

std::vector<int> usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return {0};
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

int core_quota() {
  double cores = CPU_SETSIZE;
  const auto lower_to = [&](double quota, double period) {
    if (quota > 0 && period > 0) cores = std::min(cores, std::ceil(quota / period));
  };
  for (const std::string& folder : control_groups()) {
    const std::vector<std::string> words = split(field(folder + "/cpu.max", ""), ' ');  // "max 100000"
    lower_to(parse_real(words.front()).value_or(0), parse_real(words.back()).value_or(0));
  }
  for (const std::string& folder : control_groups("cpu"))
    lower_to(number(folder + "/cpu.cfs_quota_us", "", 0), number(folder + "/cpu.cfs_period_us", "", 0));
  return static_cast<int>(cores);
}

int core_count() {
  return std::min(static_cast<int>(usable_cores().size()), core_quota());
}

double available_memory_bytes() {
  return std::min({1024 * number("/proc/meminfo", "MemAvailable", unlimited), control_group_room_bytes(),
                   ulimit_room_bytes(RLIMIT_AS, "VmSize"), ulimit_room_bytes(RLIMIT_DATA, "VmData")});
}

bool can_reserve(std::size_t bytes) {
  if (ulimit_bytes(RLIMIT_AS) == unlimited && ulimit_bytes(RLIMIT_DATA) == unlimited) return true;
  void* start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start != MAP_FAILED && munmap(start, bytes) == 0;
}

double peak_memory_bytes() {
  return 1024 * number("/proc/self/status", "VmHWM", 0);
}

}  // namespace kplab::host
