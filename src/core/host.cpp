#include "core/host.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <algorithm>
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

double control_group_room_bytes() {
  double room = unlimited;
  std::string folder = "/sys/fs/cgroup";
  for (const std::string& level : split(field("/proc/self/cgroup", "0::"), '/')) {
    folder += "/" + level;
    room = std::min(
        room, number(folder + "/memory.max", "", unlimited) - number(folder + "/memory.stat", "anon ", 0));
  }
  return room;
}

double address_space_room_bytes() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur) - 1024 * number("/proc/self/status", "VmSize", 0);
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

double available_memory_bytes() {
  return std::min({1024 * number("/proc/meminfo", "MemAvailable", unlimited), control_group_room_bytes(),
                   address_space_room_bytes()});
}

double peak_memory_bytes() {
  return 1024 * number("/proc/self/status", "VmHWM", 0);
}

}  // namespace kplab::host
