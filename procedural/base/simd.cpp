#include "procedural/base/simd.h"

#include <algorithm>
#include <array>

#include "procedural/base/text.h"

namespace orrery {
namespace {

constexpr std::array<std::string_view, 6> kSimdNames = {"scalar", "sse4", "avx2", "avx512", "neon", "wasm"};

// Asks for each feature that Highway lets the compiler use on a target. Highway's own test is in its compiled library,
// which the core does without.
std::vector<Simd> detect_simd() {
  std::vector<Simd> found = {Simd::scalar};
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("sse4.2")) return found;
  found.push_back(Simd::sse4);
  if (!__builtin_cpu_supports("avx2")) return found;
  found.push_back(Simd::avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    found.push_back(Simd::avx512);
  }
#elif defined(__aarch64__)
  found.push_back(Simd::neon);
#elif defined(__wasm_simd128__)
  found.push_back(Simd::wasm);
#endif
  return found;
}

}  // namespace

std::string_view name_of(Simd simd) { return kSimdNames[static_cast<std::size_t>(simd)]; }

const std::vector<Simd>& supported_simd() {
  static const std::vector<Simd> kSupported = detect_simd();
  return kSupported;
}

Result<Simd> simd_named(std::string_view name) {
  if (name == "auto") return supported_simd().back();
  std::string choices = "auto";
  for (const Simd simd : supported_simd()) {
    if (name_of(simd) == name) return simd;
    choices.append(", ").append(name_of(simd));
  }
  if (std::find(kSimdNames.begin(), kSimdNames.end(), name) != kSimdNames.end()) {
    return Error{ErrorCode::not_found, "this CPU lacks the SIMD target " + std::string(name) + "; it runs " + choices};
  }
  return Error{ErrorCode::bad_message, in_quotes(name) + " is no SIMD target; this CPU runs " + choices};
}

}  // namespace orrery
