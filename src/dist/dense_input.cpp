#include "dist/dense_input.hpp"

#include <fmt/core.h>

#include "core/error.hpp"

namespace kplab {

DenseInput::DenseInput(Context& context, const std::string& option, Operand operand)
    : context_(context), operand_(operand), path_(context.options.text(option)) {
  if (!context.options.has(option)) return;
  if (path_.empty()) throw InputError(fmt::format("--{} needs a file name", option));
  context.forbid_files_when_local({option});
  context.world.on_root([&] {
    file_ = io::open_array(path_, context.sink);
    shape_ = file_->shape();
    if (shape_.stacked().elements() == 0) throw InputError(fmt::format("{} holds no values", path_));
  });
  shape_ = context.world.broadcast(shape_);
}

void DenseInput::generate_as(Shape shape) {
  if (!from_file()) shape_ = {shape};
}

}  // namespace kplab
