# Every build runs the targets on their stored inputs. The `fuzz` and `asan` presets can also link them with libFuzzer.
add_library(orrery_fuzz_targets OBJECT
  edit_targets.cpp raster_targets.cpp room_targets.cpp settings_targets.cpp sim_targets.cpp universe_targets.cpp
  wire_targets.cpp)
orrery_compile_options(orrery_fuzz_targets)
target_compile_options(orrery_fuzz_targets PRIVATE -Wno-dangling-else $<$<CONFIG:Release>:-O1>)
target_link_libraries(orrery_fuzz_targets PUBLIC orrery_cli GTest::gtest)
set_target_properties(orrery_fuzz_targets PROPERTIES UNITY_BUILD ON)

orrery_test(fuzz_inputs LIBRARIES orrery_fuzz_targets SOURCES stored_inputs_test.cpp)

add_executable(orrery_fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
orrery_compile_options(orrery_fuzzer)
target_link_libraries(orrery_fuzzer PRIVATE orrery_fuzz_targets)
target_link_options(orrery_fuzzer PRIVATE -fsanitize=fuzzer)

# The kernels have few branches and most of the running time. They keep the sanitizers, and give up the counters.
foreach(simd scalar sse4 avx2 avx512 neon)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer|sanitize-coverage" AND TARGET orrery_kernel_${simd})
    target_compile_options(orrery_kernel_${simd} PRIVATE
      -fno-sanitize=fuzzer-no-link -fno-sanitize-coverage=inline-8bit-counters,pc-table)
  endif()
endforeach()
