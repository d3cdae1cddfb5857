# The options that every Orrery target is compiled with.

set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
  find_program(ORRERY_CCACHE ccache)
  if(ORRERY_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${ORRERY_CCACHE})
  endif()
endif()

# The float flags come after the user's own on the command line, so they win. A fused multiply-add rounds once where
# the source rounds twice, and would change the bytes on the CPUs that have one.
function(orrery_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  orrery_own_layer(${target})
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow)
  # For the fault described below, which is in a pass that all of Clang 14's targets share.
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 15
      AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
    target_compile_options(${target} PRIVATE -fno-slp-vectorize)
  endif()
  # Clang 14 cannot assemble a coroutine under the check of function types.
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 15
      AND CMAKE_CXX_FLAGS MATCHES "undefined" AND target MATCHES "^orrery_(client|server)$")
    target_compile_options(${target} PRIVATE -fno-sanitize=function)
  endif()
  # These take nearly all of the tests' running time, and the others most of the compiler's.
  if(ORRERY_OPTIMIZE_CORE_ONLY AND NOT target MATCHES "^orrery_(procedural|kernel_.*|sim|protocol|formats)$")
    target_compile_options(${target} PRIVATE -O0)
    # The linker keeps an inline function's first copy. With the unoptimised one, the core takes twice as long.
    target_link_options(${target} PRIVATE LINKER:--whole-archive,$<TARGET_FILE:orrery_procedural>,--no-whole-archive)
  endif()
  if(ORRERY_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# Compiles up to 24 files of a folder as one unit, since the standard headers take longer than most files.
function(orrery_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    list(LENGTH files_in_${folder} earlier)
    list(APPEND files_in_${folder} ${source})
    math(EXPR batch "${earlier} / 24")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# orrery_unit(TARGET NAME FILE...) adds the files to a target as one unit, where folders would be too many or too few.
function(orrery_unit target name)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${name})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Overrides those units, for each of the targets that this build has. One file's names then shadow another's, to no harm.
function(orrery_compile_whole)
  foreach(target ${ARGN})
    if(TARGET ${target})
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
      target_compile_options(${target} PRIVATE -Wno-shadow)
    endif()
  endforeach()
endfunction()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  # Where it has paired scalar operations in a vector, Clang 14 can move a load past a store to the same place, and so
  # change a random draw. This turns that pass off; a later -O flag would undo -fno-slp-vectorize.
  add_compile_options("SHELL:-mllvm -slp-threshold=1000000")
  add_link_options(-Wl,-mllvm,-slp-threshold=1000000,--lto-O2)
  # A module is linked whole, has one thread, never exits, and asks no object for its type.
  add_compile_options(-fno-pic -fno-threadsafe-statics -fno-c++-static-destructors -fno-rtti)
  # Given another level, Clang passes what it links through any wasm-opt on the PATH, and some of those refuse SIMD.
  add_link_options(-O0)
endif()
