#include "problems/own/library.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "kernels/gemm/blas_threads.hpp"
#include "launch/kernel_library.hpp"

namespace kplab::own {
namespace {

/// Loads from memory, so no host needs a folder that allows programs. The file stays open, for debuggers and
/// sanitizers to read, and the library stays loaded, since OpenMP's threads outlive a call.
void* open_library(const std::string& bytes) {
  const int file = memfd_create("kplab-kernel", MFD_CLOEXEC);
  if (file < 0 || write(file, bytes.data(), bytes.size()) != static_cast<ssize_t>(bytes.size())) {
    throw MachineError(fmt::format("cannot hold the compiled kernel in memory: {}", std::strerror(errno)));
  }
  const std::string path = fmt::format("{}/fd/{}", std::filesystem::canonical("/proc/self").string(), file);
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

std::string library_bytes(const std::string& path, Sink& sink) {
  if (const char* compiled = std::getenv(lab::compiled_kernel_variable))
    return lab::read_whole(compiled).value_or("");
  const bool sanitized = dlsym(RTLD_DEFAULT, "__asan_init") != nullptr;
  return lab::cached_library(path, sanitized ? lab::KernelBuild::checked : lab::KernelBuild::fast, sink)
      .library;
}

/// A rank that polls takes steps while it waits, so its count says nothing of its work.
bool polls(const std::string& library) {
  return library.find("MPI_Test") != std::string::npos || library.find("MPI_Iprobe") != std::string::npos;
}

}  // namespace

bool is_wanted(const Context& context) {
  return lab::names_source(context.options.text("impl"));
}

Library::Library(Context& context, const std::string& kernel) : context_(&context) {
  const std::string path = context.options.text("impl");
  context.record.impl = path;
  if (context.options.has("json")) diversion_ = std::make_shared<OutputToErrors>();
  std::string bytes;
  context.world.on_root([&] { bytes = library_bytes(path, context.sink); });
  bytes = context.world.broadcast(std::move(bytes));
  context.world.agree([&] { load(bytes, kernel); });
  if (is_mpi_form_) take_over_distribution();
}

void Library::load(const std::string& bytes, const std::string& kernel) {
  const std::string& path = context_->record.impl;
  const NoExit while_constructors_run(path, context_->world);
  void* library = open_library(bytes);
  if (library == nullptr) {
    const std::string reason = dlerror();
    constexpr std::string_view undefined = "undefined symbol: ";
    if (const std::size_t at = reason.find(undefined); at != std::string::npos) {
      throw InputError(fmt::format("{} uses {}, which it does not define", path,
                                   demangled(reason.substr(at + undefined.size()))));
    }
    throw MachineError(fmt::format("{} cannot load {} as rank 0 compiled it: {}",
                                   context_->cluster.my_host().name, path, reason));
  }
  function_ = dlsym(library, fmt::format("kplab_v1_{}_mpi", kernel).c_str());
  is_mpi_form_ = function_ != nullptr;
  if (!is_mpi_form_) function_ = dlsym(library, fmt::format("kplab_v1_{}", kernel).c_str());
  if (function_ == nullptr) {
    throw InputError(
        fmt::format("{0} defines neither kplab::v1::{1} nor kplab::v1::{1}_mpi; 'kplab new {1}' writes a "
                    "file to start from",
                    path, kernel));
  }
  calls_blas_ = bytes.find("cblas_") != std::string::npos || bytes.find("sgemm_") != std::string::npos;
  if (is_mpi_form_ && !polls(bytes)) steps_ = static_cast<unsigned long*>(dlsym(library, "kplab_steps"));
}

void Library::take_over_distribution() {
  if (context_->data == DataMode::local || context_->schedule == Schedule::overlap) {
    throw InputError(fmt::format(
        "{} moves the data itself, from and to rank 0; leave out --data local and --schedule overlap",
        context_->record.impl));
  }
  context_->schedule = Schedule::own;
  comm_ = context_->world.split(0);
  MPI_Comm_set_errhandler(comm_->handle(), MPI_ERRORS_ARE_FATAL);
}

void Library::run(const std::function<void()>& call) const {
  if (calls_blas_) gemm::fit_threads_to_blas();
  if (steps_ != nullptr) *steps_ = 0;
  try {
    const NoExit guard(context_->record.impl, context_->world);
    call();
  } catch (...) {
    throw Error(ExitStatus::wrong_result,
                fmt::format("{} threw an exception on rank {}: {}", context_->record.impl,
                            context_->world.rank(), current_error().what()));
  }
  if (steps_ == nullptr) return;
  Table work{"work", {"rank", "steps"}};
  for (const Index steps : context_->world.all_gather(static_cast<Index>(*steps_))) {
    work.rows.push_back({static_cast<Index>(work.rows.size()), steps});
  }
  context_->record.tables = {work};
}

}  // namespace kplab::own
