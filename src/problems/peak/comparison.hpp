// `peak --compare`: what kplab's kernels and OpenBLAS make of this machine.
#pragma once

#include "run/context.hpp"
#include "run/verdict.hpp"

namespace kplab::peak {

constexpr double comparison_bytes = 100e6;

/// Adds a description of the machine, and a table of speeds, to the record. Every result is checked.
Verdict compare_kernels(double peak_gflops, Context& context);

}  // namespace kplab::peak
