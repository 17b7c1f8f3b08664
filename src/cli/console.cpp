#include "cli/console.hpp"

#include <cstdio>
#include <string>

namespace kplab::cli {
namespace {

// One write a line, so that the launcher cannot splice another rank's output into it.
bool write_line(std::FILE* stream, std::string_view prefix, std::string_view line) {
  const std::string text = std::string(prefix).append(line).append("\n");
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

}  // namespace

void Console::print(std::string_view line) {
  if (!write_line(stdout, "", line)) throw MachineError("cannot write to standard output; is the disk full?");
}

void Console::note(std::string_view line) {
  write_line(stderr, "note: ", line);
}

void print_error(const Error& error) {
  write_line(stderr, "kplab: ", error.what());
}

}  // namespace kplab::cli
