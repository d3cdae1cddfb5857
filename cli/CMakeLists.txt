# The orrery program: one file a command.
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_executable(orrery
  command.cpp
  console.cpp
  main.cpp
  seed.cpp
  selftest.cpp
)
orrery_compile_options(orrery)
target_compile_definitions(orrery PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery PRIVATE orrery_procedural orrery_selftest CLI11::CLI11 Threads::Threads)
set_target_properties(orrery PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
