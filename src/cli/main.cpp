#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/handout.hpp"
#include "cli/help.hpp"
#include "cli/start_up.hpp"
#include "core/parse.hpp"
#include "core/text.hpp"
#include "launch/agent.hpp"
#include "mpi/launcher.hpp"

namespace kplab::cli {
namespace {

[[gnu::used, gnu::section(".preinit_array")]] const auto first_call = before_libraries;

bool asks_for_help(const std::string& word) {
  return word == "--help" || word == "-h";
}

ExitStatus print_once(const std::string& text, Sink& sink) {
  if (mpi::launched_as().rank == 0) sink.print(text);
  return ExitStatus::ok;
}

ExitStatus dispatch(std::vector<std::string> words, Sink& sink) {
  const std::vector<Command> table = commands();
  if (words.empty()) throw InputError("no command given; 'kplab --help' lists them");
  if (words.front() == lab::agent_word && words.size() == 3) {
    lab::serve_as_rank(words[1], words[2]);
    return ExitStatus::ok;
  }
  if (words.front() == "--version") return print_once(version_text(), sink);
  if (words.front() == "help") words = {words.size() > 1 ? words[1] : "--help", "--help"};
  if (asks_for_help(words.front())) return print_once(overview_help(table), sink);

  const std::string& name = words.front();
  for (const Command& command : table) {
    if (name.empty() || (name != command.usage.name && name != command.usage.alias)) continue;
    if (std::any_of(words.begin(), std::find(words.begin(), words.end(), "--"), asks_for_help))
      return print_once(command_help(command.usage), sink);
    return command.run(parse_options(command.usage, words), sink);
  }
  throw InputError(fmt::format("unknown command '{}'; 'kplab --help' lists them", name));
}

}  // namespace
}  // namespace kplab::cli

int main(int argc, char** argv) {
  using namespace kplab;
  cli::after_libraries();
  try {
    cli::Console console;
    const std::string program = split(argv[0], '/').back();
    const std::vector<std::string> words(argv + 1, argv + argc);
    return static_cast<int>(cli::is_handout_program(program)
                                ? cli::run_handout_program(program, words, console)
                                : cli::dispatch(words, console));
  } catch (...) {
    // MPI is not running here, and every process of the launch has this same error. The first reports it;
    // the others linger, because some launchers kill the whole job at the first exit.
    const Error error = current_error();
    if (mpi::launched_as().rank == 0) {
      cli::print_error(error);
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
    }
    return static_cast<int>(error.status());
  }
}
