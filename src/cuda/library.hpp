#pragma once

#include <string>

namespace kplab::cuda {

/// One of the CUDA toolkit's shared libraries, opened on first use. Linking to it instead would stop kplab
/// from starting on a machine without the toolkit. It stays open until the program ends.
class Library {
 public:
  /// Opens libNAME.so.VERSION. Throws a MachineError if it is missing.
  Library(const std::string& name, int version);

  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(address(symbol));
  }

 private:
  void* address(const char* symbol) const;

  std::string file_;
  void* handle_;
};

}  // namespace kplab::cuda
