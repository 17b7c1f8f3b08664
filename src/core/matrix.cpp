#include "core/matrix.hpp"

#include <sys/mman.h>

#include <new>

namespace kplab {

void* allocate_aligned(Shape shape, std::size_t element_bytes) {
  constexpr std::size_t cache_line_bytes = 64;
  constexpr std::size_t huge_page_bytes = 2 << 20;
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(shape.rows, shape.cols, &bytes) ||
      __builtin_mul_overflow(bytes, element_bytes, &bytes)) {
    throw std::bad_alloc();
  }
  if (bytes == 0) return nullptr;

  const bool large = bytes >= huge_page_bytes;
  void* memory = nullptr;
  if (posix_memalign(&memory, large ? huge_page_bytes : cache_line_bytes, bytes) != 0) throw std::bad_alloc();
  // Walking down a column touches a new 4 KB page at every step; huge pages keep that in the TLB.
  if (large) madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

}  // namespace kplab
