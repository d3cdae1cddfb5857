// Reads rows of the drainage's tables, one for each lane.
#pragma once

#include <cstddef>
#include <cstring>

#include "procedural/terrain/kernel/tile.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

KERNEL_INLINE bool all_alike(U values) { return none(!is(values, splat_bits(first_lane(values)))); }

// The bytes from `kBegin` up to `kEnd` of one row for each lane. Reading them lane by lane is faster than a gather for
// each word.
template <typename Row, std::size_t kBegin = 0, std::size_t kEnd = sizeof(Row)>
class Rows {
 public:
  KERNEL_INLINE Rows(const Row* table, U index) {
    const auto* bytes = reinterpret_cast<const std::byte*>(table) + kBegin;
    const U places = index * static_cast<std::uint32_t>(sizeof(Row));
    if (all_alike(index)) {
      const std::byte* row = bytes + first_lane(index) * sizeof(Row);
      for (std::size_t k = 0; k < kWords; ++k) words_[k] = splat_bits(word_at(row, k));
    } else if constexpr (kWords >= 4) {
      for (std::size_t k = 0; k + 4 < kWords; k += 4) load_four_words(bytes + k * kWordBytes, places, words_ + k);
      load_four_words(bytes + (kWords - 4) * kWordBytes, places, words_ + kWords - 4);
    } else {
      alignas(kVectorBytes) std::uint32_t each[kLanes];
      alignas(kVectorBytes) std::uint32_t read[kLanes];
      store(places, each);
      for (std::size_t k = 0; k < kWords; ++k) {
        for (std::size_t lane = 0; lane < kLanes; ++lane) read[lane] = word_at(bytes + each[lane], k);
        words_[k] = load(read);
      }
    }
  }

  // The four bytes at this offset in each row.
  KERNEL_INLINE U bits(std::size_t offset) const {
    assert(offset >= kBegin && offset < kEnd && offset % kWordBytes == 0);
    return words_[(offset - kBegin) / kWordBytes];
  }
  KERNEL_INLINE F number(std::size_t offset) const { return as_float(bits(offset)); }

 private:
  static constexpr std::size_t kWordBytes = sizeof(std::uint32_t);
  static constexpr std::size_t kWords = (kEnd - kBegin) / kWordBytes;

  static KERNEL_INLINE std::uint32_t word_at(const std::byte* row, std::size_t k) {
    std::uint32_t word;
    std::memcpy(&word, row + k * kWordBytes, kWordBytes);
    return word;
  }

  U words_[kWords];
};

template <int kIndex>
KERNEL_INLINE U byte_at(U word) {
  return shift_right<8 * kIndex>(word) & 0xffU;
}
template <int kIndex>
KERNEL_INLINE F share_at(U word) {
  return to_float(byte_at<kIndex>(word)) * (1.0F / 255);
}
KERNEL_INLINE Mask is(U whole, std::uint32_t value) { return is(whole, splat_bits(value)); }
KERNEL_INLINE Mask has_bits(U word, std::uint32_t bits) { return !is(word & bits, 0); }

struct F2 {
  F x;
  F y;
};

// A word's two halves, times `scale`.
KERNEL_INLINE F2 signed_pair(U word, float scale, float second_scale) {
  return {to_float(shift_right_signed(shift_left<16>(word), 16)) * scale,
          to_float(shift_right_signed(word, 16)) * second_scale};
}
KERNEL_INLINE F2 signed_pair(U word, float scale) { return signed_pair(word, scale, scale); }
KERNEL_INLINE F2 unsigned_pair(U word, float scale) {
  return {to_float(word & 0xffffU) * scale, to_float(shift_right<16>(word)) * scale};
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
