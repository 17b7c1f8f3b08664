#pragma once

#include <string>

#include "run/record.hpp"

namespace kplab::cli {

/// The few lines that a person reads after a run.
std::string summary(const Record& record);

}  // namespace kplab::cli
