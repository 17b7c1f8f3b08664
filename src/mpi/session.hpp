#pragma once

#include <mpi.h>

#include <functional>

#include "core/error.hpp"

namespace kplab::mpi {

/// MPI, from MPI_Init to MPI_Finalize. Make one, once, in a command that computes.
class Session {
 public:
  /// Throws if another MPI's launcher started this process as one of many separate one-rank jobs.
  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Runs `body` and returns the same status on every rank. If it throws, on any rank, `report` is called
  /// on one rank only and the whole job ends.
  ExitStatus run(const std::function<ExitStatus()>& body, const std::function<void(const Error&)>& report);

 private:
  bool every_rank_failed_too() const;

  MPI_Comm failures_ = MPI_COMM_NULL;
};

}  // namespace kplab::mpi
