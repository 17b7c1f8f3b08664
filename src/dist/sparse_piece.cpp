#include "dist/sparse_piece.hpp"

#include "core/generator.hpp"

namespace kplab::dist {

Fingerprint& Fingerprint::add(std::vector<SparsePiece>& pieces) {
  for (SparsePiece& piece : pieces) {
    for (const View<std::byte> array : piece.matrix.arrays()) add(array);
  }
  return *this;
}

void Fingerprint::add_bytes(const std::byte* bytes, Index count) {
  constexpr Index word_bytes = sizeof(std::uint64_t);
  std::uint64_t sum = 0;
  std::uint64_t word = 0;
  Index at = 0;
  for (; at + word_bytes <= count; at += word_bytes) {
    std::memcpy(&word, bytes + at, word_bytes);
    sum += random_word(word, at);
  }
  if (at < count) std::memcpy(&word, bytes + at, count - at);
  hash_ = random_word(hash_ + sum, word);
}

}  // namespace kplab::dist
