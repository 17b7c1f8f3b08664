#include "cli/start_up.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <cstdio>
#include <string_view>

#include "core/error.hpp"
#include "core/host.hpp"
#include "kernels/gemm/blas_threads.hpp"

namespace kplab::cli {
namespace {

cpu_set_t cores_at_start;

/// A standard stream that is closed would lend its number to the next file, which would then get its text.
void open_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

/// Hides these variables, or shows them again, by changing the case of their first letter. Under the first
/// three, OpenMP would pin every rank of a host to the same core. Under the last, OpenBLAS would never use
/// more threads, whatever `--threads` says.
void toggle_variables(char** environment) {
  for (char** entry = environment; *entry != nullptr; ++entry) {
    char& first = **entry;
    for (const std::string_view name :
         {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "OMP_NUM_THREADS"}) {
      constexpr char case_bit = 'a' ^ 'A';
      if ((first & ~case_bit) == name[0] && std::string_view(*entry + 1).starts_with(name.substr(1)))
        first ^= case_bit;
    }
  }
}

/// OpenBLAS reserves a buffer for each core that it sees. Under `ulimit -v` it is shown so few that two
/// thirds of the memory are left.
void make_room_for_blas() {
  if (!host::can_reserve(gemm::blas_buffer_bytes)) {
    dprintf(STDERR_FILENO,
            "kplab: ulimit -v or -d leaves OpenBLAS too little memory to load; raise it to 500000 or more\n");
    _exit(static_cast<int>(ExitStatus::bad_machine));
  }
  sched_getaffinity(0, sizeof(cores_at_start), &cores_at_start);
  cpu_set_t shown = cores_at_start;
  for (int core = 0; CPU_COUNT(&shown) > 1; ++core) {
    if (host::can_reserve(gemm::blas_buffer_bytes * 3 * CPU_COUNT(&shown))) break;
    CPU_CLR(core, &shown);
  }
  sched_setaffinity(0, sizeof(shown), &shown);
}

}  // namespace

void before_libraries(int /*argc*/, char** /*argv*/, char** environment) {
  open_closed_streams();
  toggle_variables(environment);
  make_room_for_blas();
}

void after_libraries() {
  toggle_variables(environ);
  sched_setaffinity(0, sizeof(cores_at_start), &cores_at_start);
  // malloc would reserve 64 MB for each thread.
  constexpr std::size_t plenty_bytes = std::size_t{64} << 30;
  if (!host::can_reserve(plenty_bytes)) mallopt(M_ARENA_MAX, 1);
}

}  // namespace kplab::cli
