#include "core/caches.hpp"

#include <algorithm>
#include <fstream>

#include "core/text.hpp"

namespace kplab {
namespace {

std::string first_word_of(const std::string& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

/// The length of a list like "0-3,8", and at least 1.
Index cpus_listed_in(const std::string& path) {
  Index count = 0;
  for (const std::string& range : split(first_word_of(path), ',')) {
    const std::vector<std::string> ends = split(range, '-');
    count += parse_integer(ends.back()).value_or(0) - parse_integer(ends.front()).value_or(0) + 1;
  }
  return std::max<Index>(count, 1);
}

}  // namespace

Caches read_caches(const std::string& cpu_folder) {
  const Index cpus_of_a_core = cpus_listed_in(cpu_folder + "/topology/thread_siblings_list");
  Caches found;
  int levels_found = 0;
  for (const char* index : {"0", "1", "2"}) {
    const std::string folder = cpu_folder + "/cache/index" + index;
    const std::string level = first_word_of(folder + "/level");
    const Index kilobytes = parse_integer(split(first_word_of(folder + "/size"), 'K').front()).value_or(0);
    if (kilobytes <= 0 || first_word_of(folder + "/type") == "Instruction") continue;
    if (level != "1" && level != "2") continue;
    const Index cores = ceil_div(cpus_listed_in(folder + "/shared_cpu_list"), cpus_of_a_core);
    (level == "1" ? found.first_level_bytes : found.second_level_bytes) = kilobytes * 1024 / cores;
    ++levels_found;
  }
  found.known = levels_found == 2;
  return found;
}

const Caches& caches() {
  static const Caches found = read_caches("/sys/devices/system/cpu/cpu0");
  return found;
}

}  // namespace kplab
