// Any filter, at any stride. The output is made in blocks that stay in the first-level cache. For each piece
// of the filter, the block's pixels are copied into a patch, and the piece is added to the block, a tile at a
// time.
#include "core/matrix.hpp"
#include "core/streaming.hpp"
#include "kernels/conv/tile.hpp"
#include "kernels/conv/ways.hpp"

namespace kplab::conv {
namespace {

constexpr Index line = floats_per_cache_line;

struct Work {
  std::vector<Piece> pieces;
  Shape stride;
  bool streamed;
  float* patch;
  /// The block's sums. Their rows are `pitch` apart, with room for a cache line before each.
  float* sums;
};

/// Writes the columns `cols` of a row. Only whole cache lines can be streamed, so what is left over after the
/// last one is kept just before `sums`, and goes with the next block.
template <int Lanes>
void stream_row(float* sums, float* row, Range cols, bool last_block) {
  float* target = row + cols.begin;
  Index j = floats_to_next_line(target);
  if (cols.begin == 0) {
    std::copy_n(sums, std::min(j, cols.size()), target);
  } else if (j > 0) {
    j -= line;
  }
  for (; j + line <= cols.size(); j += line) {
    for (Index x = 0; x < line; x += Lanes) stream(target + j + x, simd::load<Lanes>(sums + j + x));
  }
  if (!last_block) {
    simd::store(sums - line, simd::load<line>(sums + cols.size() - line));
  } else if (j < cols.size()) {
    std::copy(sums + j, sums + cols.size(), target + j);
  }
}

/// Asks for the columns `cols` of the rows from `first` on. GCC would drop a call, which seems to do nothing.
[[gnu::always_inline]] inline void prefetch(ConstFloatView rows, Index first, Range cols) {
  for (Index x = round_up(cols.begin, line); x < cols.end; x += line) {
    for (Index u = first; u < rows.rows; ++u) __builtin_prefetch(rows.row(u) + x, 0, 2);
  }
}

/// At most `Rows` rows of the output. Tiles are always whole: the sums that lie outside the block are
/// dropped.
template <int Lanes, int Rows, int Vectors>
void convolve_band(const Work& work, ConstFloatView image, FloatView band) {
  const Index step = work.stride.cols;
  for (Index left = 0; left < band.cols; left += largest_block.cols) {
    const Range cols{left, std::min(left + largest_block.cols, band.cols)};
    for (const Piece& piece : work.pieces) {
      const Index first = left * step + piece.left;
      const ConstFloatView pixels{&image(piece.top, first), band.rows + piece.height - 1, image.cols - first,
                                  image.stride * work.stride.rows};
      fill_patch<Lanes>(pixels, cols.size(), std::ssize(piece.columns), step, work.patch);
      with_constant<Tile<Lanes>::tallest_piece>(piece.height, [&](auto height) {
        for (Index j = 0; j < cols.size(); j += Vectors * Lanes) {
          // The next block's new pixels arrive while this one is computed.
          const Index next = j + largest_block.cols + line;
          if (piece.leads && step <= line)
            prefetch(pixels, height - 1, {next * step, (next + Vectors * Lanes) * step});
          add_piece<Lanes, Rows, Vectors, height>(piece, work.patch + j, work.sums + j,
                                                  &piece == work.pieces.data());
        }
      });
    }
    for (Index i = 0; i < band.rows; ++i) {
      if (work.streamed) {
        stream_row<Lanes>(work.sums + i * pitch, band.row(i), cols, cols.end == band.cols);
      } else {
        std::copy_n(work.sums + i * pitch, cols.size(), &band(i, left));
      }
    }
  }
}

}  // namespace

void by_tiles(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView output, bool streamed) {
  const int tallest = simd::dispatch([](auto lanes) { return Tile<lanes>::tallest_piece; });
  Matrix<float> patch(hands_in_patch(stride.cols, filter.cols), hand_size);
  Matrix<float> sums(largest_block.rows, pitch);
  fill(patch.view(), 0);
  const Work work{cut_into_pieces(filter, stride, tallest), stride, streamed, patch.data(),
                  sums.data() + line};

  for (Index i = 0; i < output.rows;) {
    // A tall tile would be mostly wasted on the last row or two, or on a signal, which has one row.
    const Index rows = output.rows - i <= 2 ? 1 : std::min(largest_block.rows, output.rows - i);
    const ConstFloatView below = image.row_band({i * stride.rows, image.rows});
    const FloatView band = output.row_band({i, i + rows});
    if (rows == 1) {
      simd::dispatch([&](auto lanes) { convolve_band<lanes, 1, 4>(work, below, band); });
    } else {
      simd::dispatch([&](auto lanes) {
        convolve_band<lanes, Tile<lanes>::rows, Tile<lanes>::vectors>(work, below, band);
      });
    }
    i += rows;
  }
}

}  // namespace kplab::conv
