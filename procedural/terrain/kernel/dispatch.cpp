#include "procedural/terrain/kernel/kernel.h"

namespace orrery {

// Each is defined by one compilation of kernel.cpp.
extern const Kernel kKernel_scalar;
extern const Kernel kKernel_sse4;
extern const Kernel kKernel_avx2;
extern const Kernel kKernel_avx512;
extern const Kernel kKernel_neon;
extern const Kernel kKernel_wasm;

const Kernel& kernel_for([[maybe_unused]] Simd simd) {
#if defined(__x86_64__)
  if (simd == Simd::avx512) return kKernel_avx512;
  if (simd == Simd::avx2) return kKernel_avx2;
  if (simd == Simd::sse4) return kKernel_sse4;
#elif defined(__aarch64__)
  if (simd == Simd::neon) return kKernel_neon;
#elif defined(__wasm_simd128__)
  if (simd == Simd::wasm) return kKernel_wasm;
#endif
  return kKernel_scalar;
}

}  // namespace orrery
