#pragma once

#include "run/job.hpp"

namespace kplab {

/// Runs the job `repeat` times, or as often as suits its speed if `repeat` is 0, and fills in the record's
/// times and per-rank figures. Collective.
void time_job(Job& job, Context& context, Index repeat);

}  // namespace kplab
