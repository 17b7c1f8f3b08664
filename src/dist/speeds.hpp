#pragma once

#include "dist/pipeline_plan.hpp"
#include "run/context.hpp"

namespace kplab {

/// Times the link, and the local kernel on every host. One host alone has nothing to balance, so there each
/// rank counts as fast as its threads and nothing is timed. Collective.
Speeds measure_speeds(const Computation& computation, const Context& context);

/// Corrects `speeds` by the run just ended, in which this rank did `flops` and sent `bytes_sent`. A real run
/// shows what a sample cannot: the kernel's speed on the plan's own pieces, beside the thread that moves
/// messages. Collective.
void learn_from_run(Speeds& speeds, double flops, double bytes_sent, const Context& context);

}  // namespace kplab
