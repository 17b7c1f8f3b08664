#include "sweep/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "core/error.hpp"
#include "io/atomic_file.hpp"

namespace kplab::lab {

Journal::Journal(std::string path) : path_(std::move(path)) {
  io::require_writable(path_);
  struct stat old {};
  is_new_ = lstat(path_.c_str(), &old) != 0;
  file_.reset(open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (file_.get() < 0) fail();
  if (flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("another sweep is writing {}; wait for it, or use another --output", path_));
  }
}

Journal::~Journal() {
  if (is_new_ && lseek(file_.get(), 0, SEEK_END) == 0) unlink(path_.c_str());
}

void Journal::append(const std::string& record) {
  // A power cut may have left half a line, which must not swallow this one.
  const off_t size = lseek(file_.get(), 0, SEEK_END);
  char last = '\n';
  if (size > 0 && pread(file_.get(), &last, 1, size - 1) != 1) fail();
  if (dprintf(file_.get(), "%s%s\n", last == '\n' ? "" : "\n", record.c_str()) < 0) fail();
}

void Journal::save() {
  if (fsync(file_.get()) != 0) fail();
}

void Journal::fail() const {
  throw MachineError(fmt::format("cannot write {}: {}", path_, std::strerror(errno)));
}

}  // namespace kplab::lab
