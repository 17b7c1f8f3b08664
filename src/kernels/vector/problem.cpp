#include "kernels/vector/problem.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "io/array_file.hpp"

namespace kplab::vector {
namespace {

constexpr Index default_length = 1 << 20;
constexpr Index longest = Index{1} << 40;

struct Input {
  std::string option;
  Operand operand;
  /// Null except on rank 0, and for a generated vector.
  std::unique_ptr<io::ArrayFile> file{};
};

/// Opens the files, which must agree with each other and with `--n`.
Index find_length(std::vector<Input>& inputs, const Context& context) {
  const Options& options = context.options;
  Index n = options.integer("n", 0, 1, longest);
  std::string source = fmt::format("--n is {}", n);
  for (Input& input : inputs) {
    if (!options.has(input.option)) continue;
    const std::string path = options.text(input.option);
    input.file = io::open_array(path, context.sink);
    const Shape shape = input.file->shape().stacked();
    if (std::min(shape.rows, shape.cols) != 1) {
      throw InputError(fmt::format("{} holds {}x{} values, but a vector is one row or one column", path,
                                   shape.rows, shape.cols));
    }
    const Index length = shape.rows * shape.cols;
    const std::string found = fmt::format("{} has length {}", path, length);
    if (n != 0 && n != length) throw InputError(fmt::format("{}, but {}; they must be equal", found, source));
    n = length;
    source = found;
  }
  return n == 0 ? default_length : n;
}

Matrix<float> load(const Input& input, Range held, Index n, const Context& context) {
  Matrix<float> values(1, held.size());
  if (input.file) {
    const Shape shape = input.file->shape().stacked();
    input.file->read(FloatView{values.data(), shape.rows, shape.cols, shape.cols});
  } else if (context.data == DataMode::local || context.world.is_root()) {
    context.generator(input.operand, n).generate(values.view(), 0, held.begin);
  }
  return values;
}

}  // namespace

Problem::Problem(Operation operation, Context& context) {
  const mpi::Comm& world = context.world;
  context.forbid_files_when_local({"a", "b"});
  std::vector<Input> inputs;
  inputs.push_back({"a", Operand::first});
  inputs.push_back({"b", Operand::second});
  Index n = 0;
  world.on_root([&] { n = find_length(inputs, context); });
  n = world.broadcast(n);

  const bool local = context.data == DataMode::local;
  const Range held = world.is_root() && !local ? Range{0, n} : share_of(world.rank(), n, world);
  const bool gathers =
      local && world.is_root() && operation == Operation::vecadd && context.options.has("output");
  const Index elements = vector_count(operation) * held.size() + (gathers ? n : 0);
  context.require_memory(
      static_cast<double>(elements) * sizeof(float),
      local ? "choose a smaller --n" : "choose a smaller --n, or --data local on more hosts");
  world.agree([&] {
    a_ = load(inputs[0], held, n, context);
    if (operation != Operation::sumsq) b_ = load(inputs[1], held, n, context);
    if (operation == Operation::vecadd) c_ = Matrix<float>(1, held.size());
  });
  vectors_ = {operation, n, held, a_.data(), b_.data(), c_.data()};
}

}  // namespace kplab::vector
