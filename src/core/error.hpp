#pragma once

#include <stdexcept>
#include <string>

namespace kplab {

enum class ExitStatus { ok = 0, wrong_result = 1, bad_input = 2, bad_machine = 3 };

/// An error that ends the program. Its message names the cause and what to do about it.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

/// The command line or an input file is at fault.
class InputError : public Error {
 public:
  explicit InputError(const std::string& message) : Error(ExitStatus::bad_input, message) {}
};

/// The machine or the cluster is at fault.
class MachineError : public Error {
 public:
  explicit MachineError(const std::string& message) : Error(ExitStatus::bad_machine, message) {}
};

/// The exception being handled, whatever its type, as an Error. Call it inside a catch block.
Error current_error();

}  // namespace kplab
