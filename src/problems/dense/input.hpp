#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/computation.hpp"
#include "core/matrix.hpp"
#include "io/array_file.hpp"
#include "run/context.hpp"

namespace kplab {

/// What `--heading` and `--labels` say of the file that `--option` names.
io::TableOptions table_options(const Options& options, const std::string& option);

/// An operand that is read from the file an option names, or else generated. Only rank 0 opens the file.
class DenseInput {
 public:
  /// Collective. Learns the file's shape, if `--option` is given, and allocates nothing large.
  DenseInput(Context& context, const std::string& option, Operand operand);

  bool from_file() const { return !path_.empty(); }
  const std::string& path() const { return path_; }
  /// The file's shape, on every rank; or the one given to `generate_as`.
  const io::ArrayShape& shape() const { return shape_; }
  /// One side of the operand: the file's, which `--option` must not contradict; or else the option's value.
  Index size_or(const Options& options, const std::string& option, Index in_file, Index fallback) const;
  /// Sets the shape of a generated operand. A file keeps its own. Notes what float32 does to `--fill`.
  void generate_as(Shape shape, bool in_float32 = true);

  /// Fills `target` with the part of the operand whose corner is (first_row, first_col). A file is read
  /// whole, once, on rank 0, so call this inside `agree` or `on_root`; generated parts may be made anywhere,
  /// any time.
  template <class T>
  void load(View<T> target, Index first_row = 0, Index first_col = 0) const {
    if (from_file()) return file_->read(target);
    context_.generator(operand_, shape_.plane.cols).generate(target, first_row, first_col);
  }

 private:
  const Context& context_;
  Operand operand_;
  std::string path_;
  io::ArrayShape shape_;
  std::shared_ptr<io::ArrayFile> file_;
};

/// Writes a block of an input into `target`.
using Loader = std::function<void(Block block, FloatView target)>;

/// How a check reads an input: from the part that the rank holds, or by making it again a piece at a time.
class InputReader {
 public:
  explicit InputReader(Part held) : held_(held) {}
  explicit InputReader(Loader loader) : loader_(std::move(loader)) {}

  /// The result lasts until `scratch` is used again. Threads need a `scratch` each.
  ConstFloatView read(Block block, std::vector<float>& scratch) const {
    if (!loader_) return held_.at(block);
    scratch.resize(block.rows.size() * block.cols.size());
    const FloatView target{scratch.data(), block.rows.size(), block.cols.size(), block.cols.size()};
    loader_(block, target);
    return target;
  }

 private:
  Part held_;
  Loader loader_;
};

}  // namespace kplab
