// What the operating system says about the machine that this process runs on.
#pragma once

#include <string>
#include <vector>

namespace kplab::host {

std::string name();
std::string cpu_model();
/// The cores that this process may run on, which can be fewer than the machine has.
std::vector<int> usable_cores();
/// What can be allocated without swapping, within the limits of the control group and of `ulimit -v`.
double available_memory_bytes();
/// The most memory that this process has held so far.
double peak_memory_bytes();

}  // namespace kplab::host
