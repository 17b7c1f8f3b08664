#pragma once

#include <functional>

#include "dist/distribution.hpp"
#include "dist/pipeline_plan.hpp"

namespace kplab {

using Planner = std::function<PipelinePlan(const Speeds&)>;

/// `--data root --schedule overlap`: measures the cluster, asks `planner`, and carries out its plan.
std::unique_ptr<Distribution> make_pipeline(const Computation& computation, Planner planner,
                                            Context& context);

}  // namespace kplab
