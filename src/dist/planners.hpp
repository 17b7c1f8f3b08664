#pragma once

#include "dist/pipeline_plan.hpp"
#include "dist/product.hpp"
#include "dist/stencil.hpp"

namespace kplab {

PipelinePlan plan_product(const Product& product, const Speeds& speeds);
PipelinePlan plan_stencil(const Stencil& stencil, const Speeds& speeds);

}  // namespace kplab
