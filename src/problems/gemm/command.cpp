#include "problems/gemm/command.hpp"

#include <fmt/core.h>

#include "algorithms/gemm_by_rows.hpp"
#include "algorithms/window_by_bands.hpp"
#include "core/error.hpp"
#include "kernels/gemm/gemm.hpp"
#include "overlap/pipeline.hpp"
#include "overlap/variants.hpp"
#include "problems/dense/input.hpp"
#include "problems/dense/job.hpp"
#include "problems/gemm/automatic.hpp"
#include "problems/own/rows.hpp"

namespace kplab::gemm {
namespace {

constexpr Index default_side = 4024;

/// Sizes come from the files where there are files, and from the options otherwise.
Product read_sizes(const Options& options, const DenseInput& a, const DenseInput& b) {
  for (const DenseInput* input : {&a, &b}) {
    if (input->shape().channels > 1) {
      throw InputError(
          fmt::format("{} has {} channels, but gemm needs a matrix", input->path(), input->shape().channels));
    }
  }
  const Shape a_file = a.shape().plane;
  const Shape b_file = b.shape().plane;
  if (a.from_file() && b.from_file() && a_file.cols != b_file.rows) {
    throw InputError(fmt::format("{} is {}x{} and {} is {}x{}, but A needs as many columns as B has rows",
                                 a.path(), a_file.rows, a_file.cols, b.path(), b_file.rows, b_file.cols));
  }
  // A generated operand beside a file is square unless an option says otherwise.
  const Index file_k = a.from_file() ? a_file.cols : b_file.rows;
  const Index side = options.integer("n", file_k > 0 ? file_k : default_side, 1);
  const Index m = a.size_or(options, "m", a_file.rows, side);
  const Index n = b.size_or(options, "n", b_file.cols, side);
  const Index k = (a.from_file() ? a : b).size_or(options, "k", file_k, side);
  return {m, n, k};
}

Loader loader_of(const DenseInput& input) {
  return [input](Block block, FloatView target) { input.load(target, block.rows.begin, block.cols.begin); };
}

/// For a C that is wide or has too few rows. Each rank gets the rows of A and columns of B of its block.
void gemm_by_blocks(const Product& product, const std::vector<Block>& blocks, const Distribution& d,
                    const mpi::Comm& world) {
  begin(Phase::distribute);
  for (const int input : {0, 1}) {
    std::vector<Block> needed = blocks;
    for (Block& block : needed)
      block = block.empty() ? Block{} : product.inputs_of(product.complete(block))[input];
    send_blocks(d.inputs[input].view, needed, world.rank(), world.handle());
  }
  MPI_Barrier(world.handle());
  begin(Phase::compute);
  if (const Block mine = blocks[world.rank()]; !mine.empty())
    product.compute(product.complete(mine), d.inputs, d.output);
  begin(Phase::collect);
  MPI_Barrier(world.handle());
  return_blocks(d.output.view, blocks, world.rank(), world.handle());
}

/// `--data local`.
std::unique_ptr<Distribution> distribute_on_grid(const Product& product, bool overlap, Context& context) {
  const mpi::Comm& world = context.world;
  const Shape grid = summa_grid(product.m, product.n, world.size());
  context.record.details.emplace_back("grid", fmt::format("{}x{}", grid.rows, grid.cols));
  const mpi::Comm my_row = world.split(static_cast<int>(world.rank() / grid.cols));
  const mpi::Comm my_col = world.split(static_cast<int>(world.rank() % grid.cols));
  auto d = std::make_unique<Distribution>();
  for (int rank = 0; rank < world.size(); ++rank) {
    d->shares.push_back({rank,
                         {even_share({0, product.m}, grid.rows, rank / grid.cols),
                          even_share({0, product.n}, grid.cols, rank % grid.cols)}});
  }

  const Block c = d->shares[world.rank()].where;
  const Block a{c.rows, even_share({0, product.k}, grid.cols, my_row.rank())};
  const Block b{even_share({0, product.k}, grid.rows, my_col.rank()), c.cols};
  const Range panel{0, std::min(summa_widest_panel, product.k)};
  const Block spare_a = grid.cols > 1 ? Block{c.rows, panel} : Block{};
  const Block spare_b = grid.rows > 1 ? Block{panel, c.cols} : Block{};
  const std::vector<Part> parts = d->allocate(
      {a, b, c, spare_a, spare_b, overlap ? spare_a : Block{}, overlap ? spare_b : Block{}}, context);
  d->given = {parts[0], parts[1]};
  d->output = parts[2];
  d->received.assign(parts.begin() + 3, parts.end());

  const auto with_spares = [&](const Part& for_a, const Part& for_b) {
    return Summa{grid, product.k, parts[0], parts[1], parts[2], for_a.view.data, for_b.view.data};
  };
  d->run = [=, &product, m = with_spares(parts[3], parts[4]), other = with_spares(parts[5], parts[6])] {
    if (overlap) return overlap::summa(m, other, product.local, my_row, my_col);
    summa(m, product.local, my_row.handle(), my_col.handle());
  };
  return d;
}

std::unique_ptr<Job> plan(Context& context) {
  // What `auto` stands for depends on the sizes, and is settled below.
  auto implementation = own::is_wanted(context) ? own::gemm_row(context)
                                                : choose_implementation(implementations(), "simd", context);
  const int block = threads_per_block(context.options);
  if (context.options.has("block") && !implementation.takes_block) {
    context.sink.note(fmt::format("--block {} is ignored: only --impl cuda-naive uses it", block));
  }
  DenseInput a(context, "a", Operand::first);
  DenseInput b(context, "b", Operand::second);
  const auto product = std::make_shared<Product>(read_sizes(context.options, a, b));
  a.generate_as({product->m, product->k});
  b.generate_as({product->k, product->n});
  context.record.shape = {{"m", product->m}, {"n", product->n}, {"k", product->k}};

  // The check's vectors count too: they outgrow the matrices when two sides are tiny, as in 10^9 x 1 x 1.
  const double matrices = (product->input_elements() + product->output_shape().elements()) * sizeof(float);
  const bool is_local = context.data == DataMode::local;
  context.require_memory(
      (is_local                  ? matrices / context.world.size()
       : context.world.is_root() ? matrices
                                 : 0) +
          check_bytes(product->even_block(context.world.size(), context.world.rank()).shape(), product->k),
      is_local ? "use a smaller size or more hosts" : "use a smaller size, or --data local on several hosts");
  if (context.options.text("impl", "auto") == "auto") {
    const Automatic choice = choose_automatically(*product, context);
    implementation = choose_implementation(implementations(), choice.impl, context);
    context.record.details.emplace_back("reason", choice.reason);
  }
  const bool overlap = context.choose_overlap(implementation.overlap, product->input_elements());
  product->local = make_local(implementation, context);
  ArrayProblem problem{
      .computation = product,
      .loaders = {loader_of(a), loader_of(b)},
      .check = [k = product->k, scale = implementation.error_scale](
                   const std::vector<InputReader>& inputs, ConstFloatView c,
                   const Share& share) { return check(inputs[0], inputs[1], c, share, k, scale); },
      .output_shape = {.plane = product->output_shape(), .is_vector = b.shape().is_vector},
  };
  return make_array_job(
      std::move(problem), [&] { return distribute(*product, overlap, context); }, context);
}

}  // namespace

int threads_per_block(const Options& options) {
  return static_cast<int>(options.integer("block", 256, 8, 1024));
}

std::unique_ptr<Distribution> distribute(const Product& product, bool overlap, Context& context) {
  if (context.data == DataMode::local) return distribute_on_grid(product, overlap, context);
  if (overlap) return make_pipeline(product, std::bind_front(plan_product, std::cref(product)), context);

  const int ranks = context.world.size();
  const std::vector<Block> blocks = product.even_blocks(ranks);
  auto d = buffers_from_root(product, blocks, context);
  d->run = [=, &product, &self = *d, &world = context.world] {
    if (product.m < product.n || product.m < ranks) return gemm_by_blocks(product, blocks, self, world);
    gemm_by_rows(self.inputs[0].view, self.inputs[1].view, self.output.view, even_bands(product.m, ranks),
                 product.local, world.handle());
  };
  return d;
}

std::vector<GemmImplementation> implementations() {
  return {
      {{"serial", "three loops on one core", always(serial)}},
      {{"openmp", "the same loops, with the rows divided among threads", always(openmp)}},
      {{"blocked", "tiles that stay in the cache", always(blocked)}},
      {{"registers", "a small tile of sums that stays in registers", always(registers)}},
      {{"simd", "vector registers, with packed panels where they help", always(simd)}},
      {{"blas", "OpenBLAS's sgemm", always(blas)}},
      {{"strassen", "seven products for eight: fewer operations, a larger error", always(strassen),
        Overlap::never},
       ErrorScale::normwise},
      {{"cuda-naive", "a thread for each element", KPLAB_ON_GPU(make_cuda_naive, Overlap::never)},
       ErrorScale::elementwise,
       /*takes_block=*/true},
      {{"cuda-tiled", "tiles in shared memory", KPLAB_ON_GPU(make_cuda_tiled, Overlap::never)}},
      {{"cuda", "a patch in registers, with loads running ahead", KPLAB_ON_GPU(make_cuda, Overlap::never)}},
      {{"cublas", "cuBLAS's sgemm", KPLAB_ON_GPU(make_cublas, Overlap::never)}},
      {{"cuda-split", "fp16 tensor cores, corrected to fp32 accuracy",
        KPLAB_ON_GPU(make_cuda_split, Overlap::never)}},
  };
}

Kernel kernel() {
  using Kind = OptionSpec::Kind;
  return {{.name = "gemm",
           .summary = "Multiply two dense matrices: C(m x n) = A(m x k) B(k x n), in float32.",
           .example = "mpiexec -n 4 kplab gemm --n 4024",
           .options = with_shared_options({
               {"n", Kind::number, "N", "columns of B and C, and the default for --m and --k (default 4024)"},
               {"m", Kind::number, "M", "rows of A and C"},
               {"k", Kind::number, "K", "columns of A and rows of B"},
               {"a", Kind::text, "FILE", "read A"},
               {"b", Kind::text, "FILE", "read B"},
               {"impl", Kind::word, "NAME", "one of those below (default auto), or your own FILE.cpp"},
               {"block", Kind::number, "THREADS", "cuda-naive's block: 8 to 1024 threads (default 256)"},
           }),
           .choices_title = "Implementations",
           .choices = implementation_choices(implementations(),
                                             "simd or blas, whichever is faster on this processor")},
          plan};
}

}  // namespace kplab::gemm
