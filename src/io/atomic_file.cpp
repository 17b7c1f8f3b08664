#include "io/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "core/error.hpp"
#include "io/scanning.hpp"

namespace kplab::io {

namespace fs = std::filesystem;

namespace {

/// kplab writes two or three files at once at most.
std::array<std::atomic<const char*>, 8> temporary_names;

std::string name_beside(const std::string& target) {
  return fs::path(target).replace_filename(fmt::format(".kplab-{:08x}", std::random_device{}()));
}

void remove_temporaries_and_end(int signal) {
  for (const char* name : temporary_names) {
    if (name != nullptr) unlink(name);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A signal that ends the process runs no destructor.
void remove_on_signal(const std::string& path) {
  for (std::atomic<const char*>& name : temporary_names) {
    if (const char* none = nullptr; name.compare_exchange_strong(none, path.c_str())) break;
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction now {};
    sigaction(signal, nullptr, &now);
    if (now.sa_handler == SIG_DFL) std::signal(signal, remove_temporaries_and_end);
  }
}

}  // namespace

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)) {
  // Replace what a symbolic link points to, and keep the link.
  std::error_code error;
  target_ = fs::weakly_canonical(path_, error);
  if (error) fail(error.value());

  struct stat old {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    throw InputError(fmt::format("cannot write {}: it is not a regular file", path_));
  }
  if (exists && access(target_.c_str(), W_OK) != 0) fail(errno);

  int file = open(fs::absolute(target_).parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  if (file < 0) {  // On NFS, a USB stick or a Windows drive, every file has a name.
    temporary_ = name_beside(target_);
    file = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  }
  if (file < 0 || (stream_ = fdopen(file, "wb")) == nullptr) fail(errno);
  if (exists) fchmod(file, old.st_mode & ACCESSPERMS);
  if (!temporary_.empty()) remove_on_signal(temporary_);
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (temporary_.empty()) return;
  if (!is_committed_) std::remove(temporary_.c_str());
  for (std::atomic<const char*>& name : temporary_names) {
    if (name == temporary_.c_str()) name = nullptr;
  }
}

void AtomicFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail(errno);
}

void AtomicFile::commit() {
  if (std::fflush(stream_) != 0 || std::ferror(stream_) != 0 || fsync(fileno(stream_)) != 0) fail(errno);
  if (temporary_.empty()) {  // A link cannot replace a file, as a rename does.
    remove_on_signal(temporary_ = name_beside(target_));
    const std::string open_file = fmt::format("/proc/self/fd/{}", fileno(stream_));
    if (linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail(errno);
  }
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail(errno);
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  is_committed_ = true;
}

void AtomicFile::fail(int error_number) const {
  const bool disk_at_fault = error_number == ENOSPC || error_number == EDQUOT || error_number == EIO;
  throw Error(
      disk_at_fault ? ExitStatus::bad_machine : ExitStatus::bad_input,
      fmt::format("cannot write {}: {}", path_,
                  error_number == ENOENT ? "its folder does not exist" : std::strerror(error_number)));
}

void write_file(const std::string& path, std::string_view contents) {
  AtomicFile file(path);
  file.write(contents);
  file.commit();
}

void require_writable(const std::string& path) {
  const AtomicFile never_committed(path);
}

std::string extension_of(const std::string& path) {
  return lower_case(fs::path(path).extension().string());
}

}  // namespace kplab::io
