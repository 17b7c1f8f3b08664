#pragma once

#include <string_view>

namespace kplab {

/// Where text for the user goes. Only cli/ knows about the standard streams.
class Sink {
 public:
  virtual ~Sink() = default;

  /// A line of the command's result.
  virtual void print(std::string_view line) = 0;
  /// A remark that is not part of the result.
  virtual void note(std::string_view line) = 0;
  /// How far a long command has come, from 0 to 1. Only a terminal shows it, until the next line replaces it.
  virtual void progress(double /*fraction*/, std::string_view /*text*/) {}
};

/// What every rank but 0 gets, so that a message appears once.
class SilentSink final : public Sink {
 public:
  void print(std::string_view /*line*/) override {}
  void note(std::string_view /*line*/) override {}
};

}  // namespace kplab
