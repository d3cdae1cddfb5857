#include <array>
#include <bit>
#include <cstring>

#include "protocol/packed.h"
#include "protocol/packed_format.h"

namespace orrery {
namespace packed {
namespace {

// Past the end of its bytes it reads zeros, which end no unary code.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  // At least the next 57 bits.
  std::uint64_t peek() const {
    const std::size_t first = place_ / 8;
    std::uint64_t bits = 0;
    if (first + sizeof bits <= bytes_.size()) [[likely]] {
      std::memcpy(&bits, bytes_.data() + first, sizeof bits);
    } else {
      for (std::size_t i = bytes_.size(); i > first; --i) bits = bits << 8 | static_cast<std::uint8_t>(bytes_[i - 1]);
    }
    return bits >> place_ % 8;
  }
  void skip(unsigned count) { place_ += count; }
  bool ends_here() const { return (place_ + 7) / 8 == bytes_.size() && peek() == 0; }

 private:
  std::string_view bytes_;
  std::size_t place_ = 0;
};

// Fills in every `Stride`-th value of a zeroed array. False where the bits are no plane.
template <unsigned MaxClass, std::size_t Stride, typename Value>
bool read_plane(BitReader& reader, std::size_t count, Value* values) {
  constexpr std::size_t kValuesAtOnce = std::bit_floor(57 / (MaxClass - 1));
  // A copy stays in registers: the stores could otherwise alias it.
  BitReader bits = reader;
  unsigned block_class = 0;
  for (std::size_t first = 0; first < count; first += kBlockValues) {
    Value* const block = values + first * Stride;
    const auto step = static_cast<unsigned>(std::countr_zero(bits.peek()));
    block_class += static_cast<unsigned>(unzigzag(step));
    if (block_class > MaxClass) return false;
    bits.skip(step + 1);
    if (block_class == 0) continue;

    // Sixteen ones past the bound end every search, whatever the bits.
    std::uint64_t unary = bits.peek() | ~std::uint64_t{0} << kMaxUnaryBits;
    unsigned length = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kBlockValues; ++i, unary &= unary - 1) {
      const auto place = static_cast<unsigned>(__builtin_ctzll(unary));
      block[i * Stride] = static_cast<Value>(place - length);
      length = place + 1;
    }
    if (length > kMaxUnaryBits) return false;
    bits.skip(length);
    const unsigned low_bits = block_class - 1;
    if (low_bits == 0) continue;
    std::uint64_t low = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kBlockValues; ++i, low >>= low_bits) {
      if (i % kValuesAtOnce == 0) {
        low = bits.peek();
        bits.skip(kValuesAtOnce * low_bits);
      }
      block[i * Stride] = static_cast<Value>(block[i * Stride] << low_bits | (low & ((1U << low_bits) - 1)));
    }
  }
  reader = bits;
  return true;
}

bool read_elevations(BitReader& bits, Patch& patch) {
  std::array<std::uint32_t, whole_blocks(kPatchElevations)> values{};
  if (!read_plane<kMaxElevationClass, 1>(bits, kPatchElevations, values.data())) return false;
  // Unsigned, so that damaged bits wrap and do not overflow.
  std::array<std::uint32_t, kElevationSide> steps{};
  bool in_range = true;
  for (std::size_t first = 0; first < kPatchElevations; first += kElevationSide) {
    std::uint32_t rise = 0;
    for (std::size_t column = 0; column < kElevationSide; ++column) {
      rise += static_cast<std::uint32_t>(unzigzag(values[first + column]));
      steps[column] += rise;
      in_range &= steps[column] + kMaxElevationSteps <= 2 * kMaxElevationSteps;
      patch.elevation_m[first + column] =
          static_cast<float>(static_cast<std::int32_t>(steps[column])) * (1.0F / kElevationStepsPerMetre);
    }
  }
  return in_range;
}

// These two work on each of a sample's eight bytes at once.
constexpr std::uint64_t kEachByte = 0x0101010101010101;

constexpr std::uint64_t add_bytes(std::uint64_t a, std::uint64_t b) {
  return ((a & 0x7f * kEachByte) + (b & 0x7f * kEachByte)) ^ ((a ^ b) & 0x80 * kEachByte);
}

constexpr std::uint64_t unzigzag_bytes(std::uint64_t values) {
  return (values >> 1 & 0x7f * kEachByte) ^ (values & kEachByte) * 0xff;
}

bool read_cover(BitReader& bits, Patch& patch) {
  std::array<std::uint64_t, whole_blocks(kPatchCovers)> values{};
  for (std::size_t channel = 0; channel < kCoverChannels; ++channel) {
    std::uint8_t* const first_byte = reinterpret_cast<std::uint8_t*>(values.data()) + channel;
    if (!read_plane<kMaxCoverClass, kCoverChannels>(bits, kPatchCovers, first_byte)) return false;
  }
  // Rows are padded to a whole number of vectors, so that the compiler adds them with vectors.
  std::array<std::uint8_t, (kCoverSide + 1) * kCoverChannels> row{};
  std::array<std::uint8_t, row.size()> rises{};
  for (std::size_t first = 0; first < kPatchCovers; first += kCoverSide) {
    std::uint64_t rise = 0;
#pragma GCC unroll 5
    for (std::size_t column = 0; column < kCoverSide; ++column) {
      rise = add_bytes(rise, unzigzag_bytes(values[first + column]));
      std::memcpy(&rises[column * kCoverChannels], &rise, sizeof rise);
    }
    for (std::size_t i = 0; i < row.size(); ++i) row[i] += rises[i];
    std::memcpy(&patch.cover[first], row.data(), kCoverSide * kCoverChannels);
  }
  return true;
}

bool read_body(Form form, std::string_view body, Patch& patch) {
  if (form == Form::stored && body.size() == kPatchBytes) {
    std::memcpy(&patch, body.data(), kPatchBytes);
    return true;
  }
  BitReader bits(body);
  return form == Form::coded && read_elevations(bits, patch) && read_cover(bits, patch) && bits.ends_here();
}

}  // namespace
}  // namespace packed

Failure unpack_patch(std::string_view packed, Patch& patch) {
  if (!packed.empty() && packed[0] != kPackedVersion) {
    return Error{ErrorCode::bad_message, "the packed patch is of version " +
                                             std::to_string(static_cast<std::uint8_t>(packed[0])) +
                                             "; this build reads version " + std::to_string(kPackedVersion)};
  }
  if (packed.size() >= packed::kHeaderBytes &&
      packed::read_body(static_cast<packed::Form>(packed[1]), packed.substr(packed::kHeaderBytes), patch)) {
    return std::nullopt;
  }
  return Error{ErrorCode::bad_message, "the " + std::to_string(packed.size()) +
                                           " bytes are no packed patch: they are cut short, run on or are damaged"};
}

}  // namespace orrery
