#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "problems/own/guards.hpp"
#include "run/context.hpp"

namespace kplab::own {

/// Whether `--impl` names a C++ file.
bool is_wanted(const Context& context);

/// The file that `--impl` names, loaded on every rank. Only rank 0 needs the file and a compiler.
class Library {
 public:
  /// Collective. Finds the function `kernel`_mpi, or else `kernel`, and settles the context's schedule to
  /// suit.
  Library(Context& context, const std::string& kernel);

  /// Whether it is the MPI form, which every rank must call.
  bool distributes() const { return comm_.has_value(); }

  /// Calls whichever form the file defines. Both take the same arguments, after the MPI form's communicator.
  template <class... Arguments>
  void call(Arguments... arguments) const {
    run([&] {
      if (comm_)
        return reinterpret_cast<void (*)(MPI_Comm, Arguments...)>(function_)(comm_->handle(), arguments...);
      return reinterpret_cast<void (*)(Arguments...)>(function_)(arguments...);
    });
  }

 private:
  void load(const std::string& bytes, const std::string& kernel);
  void take_over_distribution();
  void run(const std::function<void()>& call) const;

  Context* context_;
  /// Only under `--json`.
  std::shared_ptr<OutputToErrors> diversion_;
  void* function_ = nullptr;
  /// The student's own, so that a stray message cannot reach kplab's.
  std::optional<mpi::Comm> comm_;
  bool is_mpi_form_ = false;
  bool calls_blas_ = false;
  /// Null unless the steps are counted.
  unsigned long* steps_ = nullptr;
};

}  // namespace kplab::own
