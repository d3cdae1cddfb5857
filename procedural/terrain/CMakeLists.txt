target_sources(orrery_procedural PRIVATE
  bounds.cpp
  cube_sphere.cpp
  drainage/drainage.cpp
  drainage/erosion.cpp
  drainage/grading.cpp
  drainage/mesh.cpp
  drainage/packing.cpp
  drainage/pattern.cpp
  drainage/rain.cpp
  drainage/rises.cpp
  drainage/routes.cpp
  drainage/trunk.cpp
  grammar.cpp
  ground_records.cpp
  kernel/dispatch.cpp
  kernel_dealer.cpp
  noise.cpp
  packed_props.cpp
  palette.cpp
  plants.cpp
  props.cpp
  ramp_sum.cpp
  river.cpp
  sketch/belts.cpp
  sketch/craters.cpp
  sketch/draw.cpp
  sketch/folds.cpp
  sketch/hypsometry.cpp
  sketch/ice.cpp
  sketch/lattice.cpp
  sketch/relief.cpp
  sketch/volcanism.cpp
  sol_surfaces.cpp
  surface_color.cpp
  surface_traits.cpp
  terrain.cpp
  weather.cpp
)

# Only Highway's headers are used. They are reached through a link of their own, so that a cross compiler is not shown
# the rest of this machine's headers.
find_path(ORRERY_HIGHWAY_INCLUDE_DIR hwy/highway.h PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(highway_only ${CMAKE_CURRENT_BINARY_DIR}/highway)
file(MAKE_DIRECTORY ${highway_only})
file(CREATE_LINK ${ORRERY_HIGHWAY_INCLUDE_DIR}/hwy ${highway_only}/hwy SYMBOLIC)

add_library(orrery_highway INTERFACE)
target_include_directories(orrery_highway SYSTEM INTERFACE ${highway_only})
target_compile_definitions(orrery_highway INTERFACE
  HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES HWY_DISABLE_BMI2_FMA HWY_DISABLE_F16C
  HWY_IS_DEBUG_BUILD=0)  # Its own assertions would need its compiled library.

# Compiles the kernel as the object library orrery_kernel_NAME, which defines kKernel_NAME. Highway marks the kernel's
# own functions with the target's instructions, so no -m flag can leak them into code that runs before the CPU has been
# asked.
function(orrery_compile_kernel name highway_target tile_samples)
  set(target orrery_kernel_${name})
  add_library(${target} OBJECT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel/kernel.cpp)
  orrery_compile_options(${target})
  target_compile_definitions(${target} PRIVATE
    ORRERY_KERNEL=kKernel_${name} KERNEL_NAMESPACE=kernel_${name} KERNEL_TILE_SAMPLES=${tile_samples})
  target_link_libraries(${target} PRIVATE orrery_highway)
  target_compile_definitions(${target} PRIVATE HWY_BASELINE_TARGETS=${highway_target})
  # A kind of landform that a switch leaves out would silently be drawn as another.
  target_compile_options(${target} PRIVATE -fno-exceptions -Werror=switch)
  # GCC on Windows does not align the stack for the AVX registers that it spills.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
endfunction()

# A smaller tile skips more landforms, and a larger one pays less often to find out which. It changes no byte.
set(ORRERY_TILE_SAMPLES 544 CACHE STRING "How many samples the terrain kernel works on at once: a multiple of 16")
mark_as_advanced(ORRERY_TILE_SAMPLES)

function(orrery_kernel name highway_target)
  orrery_compile_kernel(${name} ${highway_target} ${ORRERY_TILE_SAMPLES})
  # Nothing reads the floats' exception flags, and a loop that need not keep them can be vectorized.
  target_compile_options(orrery_kernel_${name} PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
  # On x86 GCC orders instructions only after it has given out the registers, unless asked.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(orrery_kernel_${name} PRIVATE -fschedule-insns -fsched-pressure)
  endif()
  target_sources(orrery_procedural PRIVATE $<TARGET_OBJECTS:orrery_kernel_${name}>)
endfunction()

# The same conditions as in kernel/dispatch.cpp.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" ORRERY_ON_X86_64)
check_cxx_symbol_exists(__aarch64__ "" ORRERY_ON_AARCH64)
check_cxx_symbol_exists(__wasm_simd128__ "" ORRERY_ON_WASM_SIMD)

orrery_kernel(scalar HWY_SCALAR)
if(ORRERY_ON_X86_64)
  orrery_kernel(sse4 HWY_SSE4)
  orrery_kernel(avx2 HWY_AVX2)
  orrery_kernel(avx512 HWY_AVX3)
elseif(ORRERY_ON_AARCH64)
  orrery_kernel(neon HWY_NEON)
  # Highway marks its NEON functions +crypto, and GCC will not inline them into an implicit constructor, which has no
  # such mark. No cryptographic instruction is used.
  target_compile_options(orrery_kernel_neon PRIVATE -march=armv8-a+crypto)
elseif(ORRERY_ON_WASM_SIMD)
  orrery_kernel(wasm HWY_WASM)
  # Every client downloads it, and runs it only to compare the two.
  target_compile_options(orrery_kernel_scalar PRIVATE $<$<CONFIG:Release>:-Os>)
endif()
