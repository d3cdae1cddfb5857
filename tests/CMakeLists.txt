# The folders mirror the source tree.
find_package(GTest REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# What the thread sanitizer builds. It runs the tests labelled `threaded`.
add_custom_target(threaded_tests)
add_dependencies(threaded_tests orrery)

# A GoogleTest filter for a program's threaded cases: all where it has a server or a client in it or asks the program for
# workers, those with Thread in their names where it starts its own, and otherwise nothing.
function(threaded_cases result sources libraries)
  set(found "")
  foreach(source ${sources})
    file(STRINGS ${source} lines REGEX "std::(j?thread|async)|--workers")
    string(APPEND found "${lines}")
  endforeach()
  if(found MATCHES --workers OR libraries MATCHES "orrery_(server|client)")
    set(${result} * PARENT_SCOPE)
  elseif(found)
    set(${result} *Thread* PARENT_SCOPE)
  else()
    set(${result} "" PARENT_SCOPE)
  endif()
endfunction()

# orrery_test(NAME SOURCES ... [LIBRARIES ...]). A program's files compile as one unit, since GoogleTest's headers take
# longer than the tests: keep file-local names distinct within a program.
function(orrery_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${ARG_SOURCES})
  orrery_compile_options(${name}_test)
  target_compile_options(${name}_test PRIVATE $<$<CONFIG:Release>:-O1> $<$<BOOL:${ORRERY_OPTIMIZE_CORE_ONLY}>:-g0>)
  target_compile_definitions(${name}_test PRIVATE
    ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ORRERY_PROGRAM="${PROJECT_BINARY_DIR}/orrery")
  target_link_libraries(${name}_test PRIVATE orrery_procedural GTest::gmock_main rapidcheck ${ARG_LIBRARIES})
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # CTest knows each case as NAME.Suite.Case, and so can report the ones that skip.
  set(discovery TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
  threaded_cases(threaded "${ARG_SOURCES}" "${ARG_LIBRARIES}")
  if(threaded)
    add_dependencies(threaded_tests ${name}_test)
    gtest_discover_tests(${name}_test TEST_FILTER ${threaded} ${discovery} LABELS threaded)
  endif()
  if(NOT threaded STREQUAL *)
    gtest_discover_tests(${name}_test TEST_FILTER *-${threaded} ${discovery})
  endif()
endfunction()

include(layers.cmake)
add_test(NAME hidden_inputs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/hidden_inputs_test.sh)
add_test(NAME packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/packages_test.sh)
add_test(NAME build_script COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/build_test.sh)
add_test(NAME skips COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/skips_test.sh ${CMAKE_CURRENT_BINARY_DIR})
if(ORRERY_BUILD_VIEWER AND NOT ORRERY_VIEWER_WASM)
  # Its loader offers no imports, and a newer libc++ can add some without any error from the linker.
  add_test(NAME wasm_imports_nothing COMMAND node -e
    "assert.deepEqual(WebAssembly.Module.imports(new WebAssembly.Module(fs.readFileSync(process.argv[1]))), [])"
    ${PROJECT_BINARY_DIR}/viewer/orrery.wasm)
  add_test(NAME c_layouts COMMAND node ${PROJECT_SOURCE_DIR}/tools/c-layouts.mjs --check)
endif()

# The golden vectors, with the kernels that GCC 12 can miscompile under -funsigned-char in place of the library's own.
# ORRERY_OPTIMIZE_CORE_ONLY links all of the library's, which then cannot be replaced.
if(ORRERY_ON_X86_64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT ORRERY_OPTIMIZE_CORE_ONLY)
  add_executable(unsigned_char_test ${PROJECT_SOURCE_DIR}/selftest/main.cpp)
  orrery_compile_options(unsigned_char_test)
  target_link_libraries(unsigned_char_test PRIVATE orrery_selftest)
  foreach(kernel orrery_kernel_sse4 orrery_kernel_avx2)
    add_library(${kernel}_unsigned_char OBJECT ${PROJECT_SOURCE_DIR}/procedural/terrain/kernel/kernel.cpp)
    foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS)
      set_property(TARGET ${kernel}_unsigned_char PROPERTY ${property} $<TARGET_PROPERTY:${kernel},${property}>)
    endforeach()
    target_include_directories(${kernel}_unsigned_char SYSTEM PRIVATE $<TARGET_PROPERTY:${kernel},INCLUDE_DIRECTORIES>)
    target_compile_options(${kernel}_unsigned_char PRIVATE -funsigned-char)
    target_link_libraries(unsigned_char_test PRIVATE ${kernel}_unsigned_char)
  endforeach()
  add_test(NAME unsigned_char COMMAND unsigned_char_test)
endif()

orrery_test(base LIBRARIES OpenSSL::Crypto SOURCES
  procedural/base/address_test.cpp
  procedural/base/json_test.cpp
  procedural/base/math_test.cpp
  procedural/base/memo_test.cpp
  procedural/base/merge_sort_test.cpp
  procedural/base/random_test.cpp
  procedural/base/result_test.cpp
  procedural/base/seed_test.cpp
  procedural/base/sha256_test.cpp
  procedural/base/text_test.cpp
)
orrery_test(platform LIBRARIES orrery_platform SOURCES
  platform/cgroup_test.cpp
  platform/ordered_jobs_test.cpp
)
orrery_test(selftest LIBRARIES orrery_selftest SOURCES cli/seed_test.cpp cli/selftest_test.cpp selftest/vectors_test.cpp)
add_dependencies(selftest_test orrery)
orrery_test(galaxy LIBRARIES orrery_formats SOURCES
  procedural/body_hashes_test.cpp
  procedural/document/document_test.cpp
  procedural/document/warnings_test.cpp
  procedural/catalog/catalog_test.cpp
  procedural/galaxy/cell_test.cpp
  procedural/galaxy/census_test.cpp
  procedural/galaxy/field_test.cpp
  procedural/search/find_test.cpp
  procedural/search/sky_test.cpp
  procedural/star/star_test.cpp
  procedural/system/names_test.cpp
  procedural/system/physics_test.cpp
  procedural/system/sol_test.cpp
  procedural/system/system_test.cpp
  procedural/universe_test.cpp
)
orrery_test(design SOURCES
  procedural/document/identity_test.cpp
  procedural/search/sites_test.cpp
  procedural/terrain/design/edits_test.cpp
  procedural/terrain/design/game_things_test.cpp
  procedural/terrain/design/heightmaps_test.cpp
)
orrery_test(universe_files LIBRARIES orrery_formats orrery_server SOURCES
  cli/universe_commands_test.cpp
  formats/input/document_file_test.cpp
  formats/pictures/star_pictures_test.cpp
  formats/input/text_decoder_test.cpp
)
add_dependencies(universe_files_test orrery)
orrery_test(real_sky LIBRARIES orrery_formats SOURCES
  formats/catalog/archives_test.cpp
  formats/catalog/catalog_file_test.cpp
  formats/catalog/planets_file_test.cpp
  procedural/star/designation_test.cpp
  procedural/star/estimate_test.cpp
  procedural/system/real_planets_test.cpp
)
orrery_test(packed LIBRARIES orrery_protocol SOURCES protocol/packed_layer_test.cpp protocol/packed_test.cpp)
orrery_test(server LIBRARIES orrery_client orrery_server SOURCES
  protocol/messages_test.cpp
  server/access/access_test.cpp
  server/access/proxies_test.cpp
  server/core/cache_test.cpp
  server/core/first_comers_test.cpp
  server/core/flood_damper_test.cpp
  server/core/scheduler_test.cpp
  server/http/page_test.cpp
  server/http/responder_test.cpp
  server/http/tiles_test.cpp
  server/net/hot_files_test.cpp
  server/net/mailbox_test.cpp
  server/server_test.cpp
  server/stream/connection_test.cpp
  server/stream/layers_test.cpp
  server/stream/message_reader_test.cpp
  server/stream/schedules_test.cpp
  server/stream/views_test.cpp
)
orrery_test(rooms LIBRARIES orrery_service SOURCES
  server/rooms/authority_test.cpp
  server/rooms/changes_test.cpp
  server/rooms/room_test.cpp
  server/rooms/rules_test.cpp
  server/rooms/work_test.cpp
)
orrery_test(sim LIBRARIES orrery_replay SOURCES
  procedural/base/box_tree_test.cpp
  procedural/terrain/edits/edit_list_test.cpp
  sim/bots/bots_test.cpp
  sim/construction/construction_test.cpp
  sim/migration/relocation_test.cpp
  sim/model/entities_test.cpp
  sim/model/game_data_test.cpp
  sim/model/intent_test.cpp
  sim/motion/flight_test.cpp
  sim/motion/ground_test.cpp
  sim/motion/spheres_test.cpp
  sim/motion/water_test.cpp
  sim/playback/driver_test.cpp
  sim/space/ceilings_test.cpp
  sim/space/conic_test.cpp
  sim/space/stars_test.cpp
  sim/state_test.cpp
  sim/world_test.cpp
)
orrery_test(view SOURCES
  procedural/view/cell_selection_test.cpp
  procedural/view/patch_selection_test.cpp
  procedural/terrain/packed_props_test.cpp
)
orrery_test(replay LIBRARIES orrery_replay SOURCES
  cli/sim_commands_test.cpp
  sim/replay/log_test.cpp
  sim/replay/migration_test.cpp
  sim/replay/save_test.cpp
  sim/replay/scenario_test.cpp
)
add_dependencies(replay_test orrery)
orrery_test(c_library LIBRARIES orrery_protocol orrery_replay orrery_shared SOURCES
  engine/drawing_test.cpp
  engine/orrery_test.cpp
  engine/renderer_test.cpp
  engine/searches_test.cpp
  engine/world_test.cpp
  procedural/mesh/patch_mesh_test.cpp
)
orrery_layer_headers(c_library_test PRIVATE client/c)
orrery_test(client LIBRARIES orrery_room_client orrery_server orrery_shared OpenSSL::Crypto SOURCES
  cli/load_test.cpp
  client/cpp/client_test.cpp
  client/cpp/http_get_test.cpp
  client/cpp/room_client_test.cpp
  client/cpp/url_test.cpp
  engine/source/sockets_test.cpp
  engine/source/source_test.cpp
)
orrery_layer_headers(client_test PRIVATE client/c)
add_dependencies(client_test orrery)
add_test(NAME packed_page COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/protocol/packed_page_test.mjs)
set_tests_properties(packed_page PROPERTIES ENVIRONMENT ORRERY_TEST_PROGRAM=$<TARGET_FILE:orrery>)

find_package(PNG REQUIRED)
orrery_test(terrain LIBRARIES orrery_formats PNG::PNG SOURCES
  cli/ground_commands_test.cpp
  procedural/terrain/climate_test.cpp
  procedural/terrain/cube_sphere_test.cpp
  procedural/terrain/drainage_test.cpp
  procedural/terrain/ground_limits_test.cpp
  procedural/terrain/layers_test.cpp
  procedural/terrain/likeness_test.cpp
  procedural/terrain/one_field_test.cpp
  procedural/terrain/props_test.cpp
)
add_dependencies(terrain_test orrery orrery_bench)
include(procedural/terrain/kernel_test.cmake)
include(gpu/gpu_test.cmake)
orrery_test(exports LIBRARIES orrery_formats PNG::PNG SOURCES
  cli/export_test.cpp
  formats/export/csv_writer_test.cpp
  formats/export/terrain3d_settings_test.cpp
  formats/tiles/tiles_test.cpp
)
add_dependencies(exports_test orrery)
# The program itself, met by clients that we did not write. Debian's modules are seen only by Debian's own Python.
set(program_tests ${CMAKE_CURRENT_SOURCE_DIR}/server/program)
file(GENERATE OUTPUT program_tests.cmake CONTENT "set(folder [[${program_tests}]])
set(program [[$<TARGET_FILE:orrery>]])
include([[${CMAKE_CURRENT_SOURCE_DIR}/python_tests.cmake]])\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/program_tests.cmake)
add_test(NAME server_node COMMAND node ${program_tests}/ws.test.mjs)
set_tests_properties(server_node PROPERTIES ENVIRONMENT ORRERY_TEST_PROGRAM=$<TARGET_FILE:orrery> TIMEOUT 600
  LABELS threaded)
add_subdirectory(fuzz)
