#include "cuda/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "core/error.hpp"

namespace kplab::cuda {

Library::Library(const std::string& name, int version)
    : file_(fmt::format("lib{}.so.{}", name, version)), handle_(dlopen(file_.c_str(), RTLD_NOW)) {
  // A toolkit's folder is often not on the loader's path, so try the one that built this program.
  if (handle_ == nullptr) handle_ = dlopen((KPLAB_CUDA_LIBRARY_DIR "/" + file_).c_str(), RTLD_NOW);
  if (handle_ == nullptr) {
    throw MachineError(
        fmt::format("cannot load {}: install the CUDA toolkit, add its library folder to "
                    "LD_LIBRARY_PATH, or use --impl cuda",
                    file_));
  }
}

void* Library::address(const char* symbol) const {
  void* found = dlsym(handle_, symbol);
  if (found == nullptr)
    throw MachineError(fmt::format("{} has no {}: update the CUDA toolkit", file_, symbol));
  return found;
}

}  // namespace kplab::cuda
