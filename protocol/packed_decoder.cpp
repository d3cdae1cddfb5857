#include <algorithm>
#include <array>
#include <bit>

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

// Calls `take(index, block)` for each block of a plane that is not all zero. False where the bits are no plane.
template <typename Take>
bool read_plane(BitReader& reader, std::size_t count, unsigned max_class, Take take) {
  BitReader bits = reader;
  unsigned block_class = 0;
  for (std::size_t first = 0; first < count; first += kBlockValues) {
    const auto step = static_cast<unsigned>(std::countr_zero(bits.peek()));
    block_class += static_cast<unsigned>(unzigzag(step));
    if (step > kMaxUnaryBits || block_class > max_class) return false;
    bits.skip(step + 1);
    if (block_class == 0) continue;

    std::array<std::uint32_t, kBlockValues> block;
    // The ones above the bound stop a search that the bits themselves would not.
    std::uint64_t unary = bits.peek() & ((std::uint64_t{1} << kMaxUnaryBits) - 1);
    unsigned length = 0;
#pragma GCC unroll 16
    for (std::uint32_t& value : block) {
      const auto place = static_cast<unsigned>(std::countr_zero(unary | std::uint64_t{1} << 63));
      value = place - length;
      length = place + 1;
      unary &= unary - 1;
    }
    if (length > kMaxUnaryBits) return false;
    bits.skip(length);
    if (const unsigned low_bits = block_class - 1; low_bits > 0) {
      const std::uint32_t mask = (1U << low_bits) - 1;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kBlockValues; i += 2) {
        const std::uint64_t pair = bits.peek();
        block[i] = block[i] << low_bits | (static_cast<std::uint32_t>(pair) & mask);
        block[i + 1] = block[i + 1] << low_bits | (static_cast<std::uint32_t>(pair >> low_bits) & mask);
        bits.skip(2 * low_bits);
      }
    }
    take(first, block);
  }
  reader = bits;
  return true;
}

bool read_elevations(BitReader& bits, Patch& patch) {
  std::array<std::uint32_t, whole_blocks(kPatchElevations)> values{};
  const auto take = [&](std::size_t first, const auto& block) { std::memcpy(&values[first], &block, sizeof block); };
  if (!read_plane(bits, kPatchElevations, kMaxElevationClass, take)) return false;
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

bool read_cover(BitReader& bits, Patch& patch) {
  std::array<std::uint8_t, whole_blocks(kPatchCovers) * kCoverChannels> interleaved{};
  for (std::size_t channel = 0; channel < kCoverChannels; ++channel) {
    const auto take = [&](std::size_t first, const auto& block) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kBlockValues; ++i) {
        interleaved[(first + i) * kCoverChannels + channel] = static_cast<std::uint8_t>(block[i]);
      }
    };
    if (!read_plane(bits, kPatchCovers, kMaxCoverClass, take)) return false;
  }
  for (std::size_t first = 0; first < kPatchCovers; first += kCoverSide) {
    Bytes left{};
    Bytes above_left{};
    for (std::size_t i = first; i < first + kCoverSide; ++i) {
      const Bytes value = load_bytes(&interleaved[i * kCoverChannels], kCoverChannels);
      const Bytes above = first == 0 ? Bytes{} : load_bytes(&patch.cover[i - kCoverSide].bright, kCoverChannels);
      left = predict_cover(left, above, above_left) + (value >> 1 ^ -(value & 1));
      above_left = above;
      std::memcpy(&patch.cover[i], &left, kCoverChannels);
    }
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
