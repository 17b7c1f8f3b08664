// What the operating system says about the machine that this process runs on.
#pragma once

#include <string>
#include <vector>

namespace kplab::host {

std::string name();
std::string cpu_model();
/// The cores that this process may run on, which can be fewer than the machine has.
std::vector<int> usable_cores();
/// How many cores' worth of time its control group may take, rounded up. A container's limit is such a quota.
int core_quota();
/// How many threads can run at once: the usable cores, within the quota.
int core_count();
/// What can be allocated without swapping, within the limits of the control group and of `ulimit`.
double available_memory_bytes();
/// Whether `ulimit -v` and `ulimit -d`, which count even memory that is never touched, allow that much more.
bool can_reserve(std::size_t bytes);
/// The most memory that this process has held so far.
double peak_memory_bytes();

}  // namespace kplab::host
