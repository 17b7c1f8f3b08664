#include "launch/cores.hpp"

#include <sched.h>
#include <strings.h>

#include <cstdlib>

namespace kplab::lab {

void keep_bound_threads_to(const std::vector<int>& share) {
  const char* binding = std::getenv("OMP_PROC_BIND");
  const bool has_places = std::getenv("OMP_PLACES") != nullptr || std::getenv("GOMP_CPU_AFFINITY") != nullptr;
  if (binding != nullptr ? strcasecmp(binding, "false") == 0 : !has_places) return;
  cpu_set_t cores{};
  for (const int core : share) CPU_SET(core, &cores);
  sched_setaffinity(0, sizeof(cores), &cores);
}

}  // namespace kplab::lab
