#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace kplab::cli {

std::string overview_help(const std::vector<Command>& commands);
std::string command_help(const Usage& usage);
std::string version_text();

}  // namespace kplab::cli
