#include "cli/start_up.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/host.hpp"
#include "kernels/gemm/blas_threads.hpp"

namespace kplab::cli {
namespace {

constexpr const char* spare_entry = "KPLAB_SPARE=";
std::array<char, 40> threads_entry;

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
    if (*entry == threads_entry.data()) continue;
    char& first = **entry;
    for (const std::string_view name :
         {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "OMP_NUM_THREADS"}) {
      constexpr char case_bit = 'a' ^ 'A';
      if ((first & ~case_bit) == name[0] && std::string_view(*entry + 1).starts_with(name.substr(1)))
        first ^= case_bit;
    }
  }
}

/// OpenBLAS reserves a buffer for each core, unless OMP_NUM_THREADS says fewer. Under `ulimit -v` it is told
/// so few that two thirds of the memory are left.
void make_room_for_blas(char** argv, char** environment) {
  if (!host::can_reserve(gemm::blas_buffer_bytes)) {
    dprintf(STDERR_FILENO,
            "kplab: ulimit -v or -d leaves OpenBLAS too little memory to load; raise it to 500000 or more\n");
    _exit(static_cast<int>(ExitStatus::bad_machine));
  }
  const long cores = sysconf(_SC_NPROCESSORS_CONF);
  long threads = cores;
  while (threads > 1 && !host::can_reserve(gemm::blas_buffer_bytes * 3 * threads)) --threads;
  if (threads == cores) return;

  // This early, setenv has no effect and an entry can only be replaced. So kplab starts again with a spare
  // one.
  char** entry = environment;
  while (*entry != nullptr && std::string_view(*entry) != spare_entry) ++entry;
  if (*entry == nullptr) {
    std::vector<char*> longer(environment, entry + 1);
    longer.insert(longer.begin(), const_cast<char*>(spare_entry));
    execve("/proc/self/exe", argv, longer.data());
    return;
  }
  std::snprintf(threads_entry.data(), threads_entry.size(), "OMP_NUM_THREADS=%ld", threads);
  *entry = threads_entry.data();
}

}  // namespace

void before_libraries(int /*argc*/, char** argv, char** environment) {
  open_closed_streams();
  make_room_for_blas(argv, environment);
  toggle_variables(environment);
}

void after_libraries() {
  toggle_variables(environ);
  std::snprintf(threads_entry.data(), threads_entry.size(), "%s", spare_entry);
  // malloc would reserve 64 MB for each thread.
  constexpr std::size_t plenty_bytes = std::size_t{64} << 30;
  if (!host::can_reserve(plenty_bytes)) mallopt(M_ARENA_MAX, 1);
}

}  // namespace kplab::cli
