#pragma once

#include <string>

#include "core/descriptor.hpp"

namespace kplab::lab {

/// A records file that one sweep at a time adds to. Nothing already in it is ever changed.
class Journal {
 public:
  explicit Journal(std::string path);
  /// Removes a file that it made and never wrote to.
  ~Journal();

  void append(const std::string& record);
  /// Returns once every line is on the disk. That is slow, so it is for the records that took time to make.
  void save();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  bool is_new_ = false;
  Descriptor file_;
};

}  // namespace kplab::lab
