#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace kplab::io {

/// A file that is written whole or not at all. Bytes go to a file without a name, which `commit` puts in the
/// old one's place. Without `commit`, even if the process is killed, the old one stays and nothing else is
/// left.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  std::FILE* stream() { return stream_; }
  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail(int error_number) const;

  std::string path_;
  std::string target_;
  /// The name that the new file has until it is renamed. Empty while it has none.
  std::string temporary_;
  std::FILE* stream_ = nullptr;
  bool is_committed_ = false;
};

void write_file(const std::string& path, std::string_view contents);

/// Throws now what writing `path` would throw after a long run.
void require_writable(const std::string& path);

/// The lower-case extension with its dot, or an empty string.
std::string extension_of(const std::string& path);

}  // namespace kplab::io
