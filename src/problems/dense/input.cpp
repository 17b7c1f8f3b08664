#include "problems/dense/input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/float_losses.hpp"

namespace kplab {
namespace {

/// Whether `option` is in the list that `--list` takes.
bool is_listed(const Options& options, const std::string& list, const std::string& option) {
  if (!options.has(list)) return false;
  std::vector<std::string> given;
  for (const char* name : {"a", "b", "input", "filter", "matrix", "x"}) {
    if (options.has(name)) given.emplace_back(name);
  }
  const std::vector<std::string> names = split(options.text(list), ',');
  for (const std::string& name : names) {
    if (std::count(given.begin(), given.end(), name) != 0) continue;
    if (given.empty()) throw InputError(fmt::format("--{} is for an input file, but there is none", list));
    throw InputError(fmt::format("--{0} names files by their options, as in --{0} {1}, not '{2}'", list,
                                 join(given, ","), name));
  }
  return std::count(names.begin(), names.end(), option) != 0;
}

}  // namespace

io::TableOptions table_options(const Options& options, const std::string& option) {
  return {option, is_listed(options, "heading", option), is_listed(options, "labels", option)};
}

DenseInput::DenseInput(Context& context, const std::string& option, Operand operand)
    : context_(context), operand_(operand), path_(context.options.text(option)) {
  const io::TableOptions table = table_options(context.options, option);
  if (!context.options.has(option)) return;
  if (path_.empty()) throw InputError(fmt::format("--{} needs a file name", option));
  context.forbid_files_when_local({option});
  context.world.on_root([&] {
    file_ = io::open_array(path_, context.sink, table);
    shape_ = file_->shape();
    if (shape_.stacked().elements() == 0) throw InputError(fmt::format("{} holds no values", path_));
  });
  shape_ = context.world.broadcast(shape_);
}

Index DenseInput::size_or(const Options& options, const std::string& option, Index in_file,
                          Index fallback) const {
  const Index size = options.integer(option, from_file() ? in_file : fallback, 1);
  if (from_file() && size != in_file) {
    throw InputError(fmt::format("--{} {} does not match {}, which is {}x{}; leave it out", option, size,
                                 path_, shape_.plane.rows, shape_.plane.cols));
  }
  return size;
}

void DenseInput::generate_as(Shape shape, bool in_float32) {
  if (from_file()) return;
  shape_ = {shape};
  const Fill& fill = context_.fill;
  const bool first_is_generated = !context_.options.has("a") && !context_.options.has("input");
  const bool noted_for_first = operand_ == Operand::second && first_is_generated && fill.second == fill.first;
  if (!in_float32 || noted_for_first) return;
  io::FloatLosses losses;
  losses.see(operand_ == Operand::first ? fill.first : fill.second);
  losses.note("--fill", context_.sink);
}

}  // namespace kplab
