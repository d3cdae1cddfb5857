#include "procedural/base/sha256.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#endif

#include "procedural/base/text.h"

namespace orrery {
namespace {

// The first 32 bits after the point of the cube roots of the first 64 primes.
constexpr std::array<std::uint32_t, 64> kRoundConstants = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

using HashWords = std::array<std::uint32_t, 8>;
using HashBlock = std::array<std::uint8_t, 64>;

void compress_portably(HashWords& state, const HashBlock& block) {
  using std::rotr;
  std::array<std::uint32_t, 64> w;
  for (std::size_t i = 0; i < 16; ++i) {
    const std::uint8_t* bytes = &block[4 * i];
    w[i] = std::uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
  }
#pragma GCC unroll 8
  for (std::size_t i = 16; i < 64; ++i) {
    w[i] = w[i - 16] + (rotr(w[i - 15], 7) ^ rotr(w[i - 15], 18) ^ (w[i - 15] >> 3)) + w[i - 7] +
           (rotr(w[i - 2], 17) ^ rotr(w[i - 2], 19) ^ (w[i - 2] >> 10));
  }
  auto [a, b, c, d, e, f, g, h] = state;
  // Over eight rounds each word comes back to its place, so none has to be moved.
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 64; ++i) {
    const std::uint32_t t1 =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + (g ^ (e & (f ^ g))) + kRoundConstants[i] + w[i];
    const std::uint32_t t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) | (c & (a | b)));
    h = g;
    g = f;
    f = e;
    e = d + t1;
    d = c;
    c = b;
    b = a;
    a = t1 + t2;
  }
  const std::array<std::uint32_t, 8> sums = {a, b, c, d, e, f, g, h};
  for (std::size_t i = 0; i < sums.size(); ++i) state[i] += sums[i];
}

#if defined(__x86_64__)
bool has_sha_extensions() {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_SHA) != 0;
}

// The instructions keep the eight words as ABEF and CDGH, with A and C in the top lanes, and do two rounds at a time.
[[gnu::target("sha,sse4.1")]] void compress_with_sha_extensions(HashWords& state, const HashBlock& block) {
  using Lanes [[gnu::vector_size(16)]] = std::uint32_t;
  const auto as_bits = [](Lanes lanes) { return reinterpret_cast<__m128i>(lanes); };
  const auto as_lanes = [](__m128i bits) { return reinterpret_cast<Lanes>(bits); };
  const auto load = [](const void* at) { return _mm_loadu_si128(static_cast<const __m128i*>(at)); };
  const __m128i big_endian = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);

  const auto [a, b, c, d, e, f, g, h] = state;
  __m128i abef = as_bits(Lanes{f, e, b, a});
  __m128i cdgh = as_bits(Lanes{h, g, d, c});
  // The schedule's last sixteen words, oldest first. The block's own are the first.
  __m128i w0 = _mm_shuffle_epi8(load(block.data()), big_endian);
  __m128i w1 = _mm_shuffle_epi8(load(&block[16]), big_endian);
  __m128i w2 = _mm_shuffle_epi8(load(&block[32]), big_endian);
  __m128i w3 = _mm_shuffle_epi8(load(&block[48]), big_endian);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < 64; i += 4) {
    const __m128i keyed = as_bits(as_lanes(w0) + as_lanes(load(&kRoundConstants[i])));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, keyed);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_srli_si128(keyed, 8));
    const Lanes partial = as_lanes(_mm_sha256msg1_epu32(w0, w1)) + as_lanes(_mm_alignr_epi8(w3, w2, 4));
    w0 = std::exchange(w1, std::exchange(w2, std::exchange(w3, _mm_sha256msg2_epu32(as_bits(partial), w3))));
  }
  const Lanes feba = as_lanes(abef);
  const Lanes hgdc = as_lanes(cdgh);
  state = {a + feba[3], b + feba[2], c + hgdc[3], d + hgdc[2], e + feba[1], f + feba[0], g + hgdc[1], h + hgdc[0]};
}
#endif

}  // namespace

Sha256& Sha256::add(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto filled = static_cast<std::size_t>(size_bytes_ % block_.size());
    const std::size_t taken = std::min(bytes.size(), block_.size() - filled);
    std::memcpy(block_.data() + filled, bytes.data(), taken);
    bytes.remove_prefix(taken);
    size_bytes_ += taken;
    if (filled + taken == block_.size()) compress();
  }
  return *this;
}

Sha256::Digest Sha256::digest() const {
  std::array<char, 72> padding = {'\x80'};
  const auto length_at = static_cast<std::size_t>(1 + (119 - size_bytes_ % 64) % 64);
  for (std::size_t i = 0; i < 8; ++i) padding[length_at + i] = static_cast<char>((size_bytes_ * 8) >> (56 - 8 * i));
  Sha256 last = *this;
  last.add({padding.data(), length_at + 8});
  Digest bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::uint8_t>(last.state_[i / 4] >> (24 - 8 * (i % 4)));
  }
  return bytes;
}

std::string Sha256::hex() const { return to_hex(digest()); }

void Sha256::compress() {
#if defined(__x86_64__)
  static const bool kHasExtensions = has_sha_extensions();
  if (kHasExtensions) return compress_with_sha_extensions(state_, block_);
#endif
  compress_portably(state_, block_);
}

}  // namespace orrery
