// The handout's programs `gemm`, `conv` and `pooling`, which are links to kplab.
#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/sink.hpp"

namespace kplab::cli {

bool is_handout_program(const std::string& name);

/// Takes that program's arguments, fills with ones, and prints its lines.
ExitStatus run_handout_program(const std::string& name, const std::vector<std::string>& arguments,
                               Sink& sink);

}  // namespace kplab::cli
