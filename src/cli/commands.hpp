#pragma once

#include <functional>
#include <vector>

#include "core/error.hpp"
#include "core/sink.hpp"
#include "core/usage.hpp"
#include "run/job.hpp"

namespace kplab::cli {

struct Command {
  Usage usage;
  std::function<ExitStatus(const Options&, Sink&)> run;
};

/// The kernels, then the commands that do not start MPI.
std::vector<Command> commands();

/// Starts MPI, runs the kernel, and hands the record to `show` on rank 0.
ExitStatus run_under_mpi(const Kernel& kernel, const Options& options, Sink& sink,
                         const std::function<void(const Record&)>& show);

}  // namespace kplab::cli
