// A filter of any size. Registers can be indexed only by constants, so the filter is cut into strips of a
// width that the compiler knows, and a loop walks down each strip. The pixels under a thread's patch stay in
// its registers: a step down the filter loads one new row of them, and reuses all the others.
//
//      filter, 19 wide        pixels for filter row u     for row u + 1
//     [ 8 ][ 8 ][ 3 ]         [ row u     ]
//     [   ][   ][   ]         [ row u + 1 ]               [ row u + 1 ]  kept
//     [   ][   ][   ]         [ row u + 2 ]               [ row u + 2 ]  kept
//                                                         [ row u + 3 ]  loaded

#include "cuda/kernel.cuh"
#include "kernels/conv/device.hpp"

namespace kplab::cuda {
namespace {

constexpr int threads = 128;

/// One thread's Rows x 4 outputs. Step is the stride along a row.
template <int Rows, int Step>
class Patch {
 public:
  /// Adds the terms of a strip that is Width wide. Its first weight meets the pixel at `corner`, and each of
  /// its rows lies `row_step` rows of the image below the last.
  template <int Width>
  __device__ void add(ConstFloatView image, Place corner, Index row_step, ConstFloatView strip) {
    constexpr int quads = (3 * Step + Width + 3) / 4;
    // Past the image's edge, reread its end: those values feed only outputs that do not exist.
    const float* next = &at(image, corner.row, corner.col);
    const float* const last = &at(image, image.rows - 1, corner.col);
    const Index jump = row_step * image.stride;
    const int last_quad = static_cast<int>(min(image.stride - 4 - corner.col, Index{4 * quads}));
    const auto load_next_row = [&](Quad(&row)[quads]) {
#pragma unroll
      for (int q = 0; q < quads; ++q) row[q] = quad(next[min(4 * q, last_quad)]);
      if (last - next >= jump) next += jump;
    };

    // A ring: row r of the pixels is in place r % Rows. Unrolling Rows steps makes those places constants.
    Quad pixels[Rows][quads];
#pragma unroll
    for (int r = 0; r < Rows - 1; ++r) load_next_row(pixels[r]);
    const float* weights = strip.data;
    for (int left = static_cast<int>(strip.rows); left > 0; left -= Rows) {
#pragma unroll
      for (int u = 0; u < Rows; ++u) {
        if (u == left) break;
        load_next_row(pixels[(u + Rows - 1) % Rows]);
        Quad weight[(Width + 3) / 4];
        for (int v = 0; v < Width; v += 4) weight[v / 4] = quad(weights[v]);
        weights += strip.stride;
#pragma unroll
        for (int i = 0; i < Rows; ++i) {
#pragma unroll
          for (int v = 0; v < Width; ++v) {
            for (int j = 0; j < 4; ++j) {
              const int x = j * Step + v;
              sums_[i][j] += weight[v / 4][v % 4] * pixels[(u + i) % Rows][x / 4][x % 4];
            }
          }
        }
      }
    }
  }

  /// The same for any strip up to Width wide. Zeros cannot pad a narrow one, because 0 x Inf is NaN.
  template <int Width>
  __device__ void add_up_to(ConstFloatView image, Place corner, Index row_step, ConstFloatView strip) {
    if (strip.cols >= Width) {
      add<Width>(image, corner, row_step, strip);
    } else if constexpr (Width > 1) {
      add_up_to<Width - 1>(image, corner, row_step, strip);
    }
  }

  __device__ void store(FloatView out, Place corner) const {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
      if (corner.row + i < out.rows) quad(at(out, corner.row + i, corner.col)) = sums_[i];
    }
  }

 private:
  Quad sums_[Rows] = {};
};

template <int Rows, int Step, int Width>
__global__ void __launch_bounds__(threads, 4) convolve_by_strips(ConstFloatView image, ConstFloatView filter,
                                                                 int row_step, FloatView out, TileGrid grid) {
  const int across = static_cast<int>(grid.tile.cols / 4);
  const Place corner{grid.corner().row + threadIdx.x / across * Rows,
                     grid.corner().col + threadIdx.x % across * 4};
  if (corner.row >= out.rows || corner.col >= out.cols) return;

  Patch<Rows, Step> patch;
  // At a stride of s down the image, only filter rows that are s apart meet the same pixels.
  for (int u = 0; u < row_step && u < filter.rows; ++u) {
    const int rows = (static_cast<int>(filter.rows) - u - 1) / row_step + 1;
    for (Index v = 0; v < filter.cols; v += Width) {
      const ConstFloatView strip{&at(filter, u, v), rows, filter.cols - v, row_step * filter.stride};
      patch.template add_up_to<Width>(image, {corner.row * row_step + u, corner.col * Step + v}, row_step,
                                      strip);
    }
  }
  patch.store(out, corner);
}

template <int Rows, int Step, int Width>
void launch(ConstFloatView image, ConstFloatView filter, Index row_step, FloatView out) {
  // A block is `across` threads wide: one warp, unless the output has too few rows or columns for that.
  int across = out.rows <= Rows ? threads : warp_size;
  while (across > 1 && 4 * (across / 2) >= out.cols) across /= 2;
  const TileGrid grid(out.shape(), {threads / across * Rows, 4 * across});
  convolve_by_strips<Rows, Step, Width><<<grid.blocks, threads>>>(image, filter, narrow(row_step), out, grid);
  check_launch("convolve_by_strips");
}

}  // namespace

bool try_strips(ConstFloatView image, ConstFloatView filter, Shape stride, FloatView out) {
  // A longer stride puts more pixels under a patch, so the patch must shrink to fit in the registers.
  switch (stride.cols) {
    case 1:
      // An output of one or two rows would waste most of a tall patch.
      (out.rows <= 2 ? launch<1, 1, 8> : launch<6, 1, 8>)(image, filter, stride.rows, out);
      return true;
    case 2:
      launch<4, 2, 8>(image, filter, stride.rows, out);
      return true;
    case 3:
      launch<4, 3, 4>(image, filter, stride.rows, out);
      return true;
    case 4:
      launch<4, 4, 4>(image, filter, stride.rows, out);
      return true;
    default:
      return false;
  }
}

}  // namespace kplab::cuda
