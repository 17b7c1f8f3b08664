#include "mpi/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <future>
#include <thread>

#include "core/host.hpp"
#include "mpi/comm.hpp"
#include "mpi/launcher.hpp"
#include "watch/call.hpp"

namespace kplab::mpi {

namespace {

void throw_failure(int code, const watch::Site& site) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_class(code, &code);
  MPI_Error_string(code, text.data(), &length);
  const bool is_link =
      code == MPI_ERR_OTHER || code == MPI_ERR_INTERN || code == MPI_ERR_UNKNOWN || code == MPI_ERR_IN_STATUS;
  throw MachineError(fmt::format("{} at {}:{} failed ({}){}", site.name.data(), site.file.data(), site.line,
                                 text.data(), is_link ? "; check that every host is up and reachable" : ""));
}

/// MPI waits for ever for ranks that are another program, since those never make kplab's first calls. While
/// this lives, a thread ends the job if that takes too long.
class StartLimit {
 public:
  StartLimit() {
    if (launched_as().size > 1) waiter_ = std::async(std::launch::async, wait, started_.get_future());
  }
  ~StartLimit() { started_.set_value(); }

 private:
  static void wait(std::future<void> started) {
    // The lowest rank speaks first, and its end stops the others.
    const std::chrono::milliseconds limit(25'000 + std::min(250 * launched_as().rank, 4000));
    if (started.wait_for(limit) == std::future_status::ready) return;
    std::fputs(
        "kplab: the other ranks have not answered for 25 s. Most likely they are another program, because "
        "yours is on one host only: `kplab sync` copies this folder to every host. `kplab doctor` finds "
        "other causes\n",
        stderr);
    std::_Exit(static_cast<int>(ExitStatus::bad_machine));
  }

  std::promise<void> started_;
  std::future<void> waiter_;
};

}  // namespace

Session::Session() {
  // Short of memory for its threads and buffers, MPI crashes as it starts.
  constexpr std::size_t starting_bytes = 64 << 20;
  if (!host::can_reserve(starting_bytes))
    throw MachineError("ulimit -v or -d leaves MPI too little memory to start; raise it to 500000 or more");
  const StartLimit limit;
  // Overlap calls MPI from a second thread, but never from two at once.
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  watch::on_failure(throw_failure);

  std::string fault;
  if (Comm::world().size() == 1 && launched_as().size > 1) {
    fault = fmt::format(
        "the launcher started {} separate one-rank jobs, so it belongs to another MPI than kplab's {}; "
        "start kplab with {}, or rebuild it against the launcher's MPI. If you did use that launcher, this "
        "MPI is faulty, as Ubuntu 24.04's MPICH is: there, `make clean run` builds with Open MPI",
        launched_as().size, library_version(), matching_launcher());
  } else if (provided < MPI_THREAD_SERIALIZED) {
    fault = fmt::format("{} was built without thread support, which kplab needs", library_version());
  }
  if (!fault.empty()) {
    MPI_Finalize();
    throw MachineError(fault);
  }
  Requests duplicated;
  MPI_Comm_idup(MPI_COMM_WORLD, &failures_, duplicated.add());
  duplicated.wait_idly();
}

Session::~Session() {
  MPI_Comm_free(&failures_);
  MPI_Finalize();
}

ExitStatus Session::run(const std::function<ExitStatus()>& body,
                        const std::function<void(const Error&)>& report) {
  try {
    return body();
  } catch (...) {
    const Error error = current_error();
    if (every_rank_failed_too()) {
      if (Comm::world().is_root()) report(error);
      return Comm::world().broadcast(error.status());
    }
    // The others are waiting for a message that will never come.
    report(error);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));  // The launcher relays the message first.
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(error.status()));
    return error.status();
  }
}

bool Session::every_rank_failed_too() const {
  // Higher ranks wait longer, so of several that failed only the lowest reports and aborts.
  const double deadline = MPI_Wtime() + 3.0 + 0.25 * Comm::world().rank();
  try {
    Requests barrier;
    MPI_Ibarrier(failures_, barrier.add());
    while (!barrier.done()) {
      if (MPI_Wtime() > deadline) return false;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace kplab::mpi
