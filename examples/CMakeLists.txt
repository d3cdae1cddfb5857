# These build inside Orrery's own tree, or alone against an installed Orrery.
cmake_minimum_required(VERSION 3.25)
project(OrreryExamples LANGUAGES C CXX)

if(NOT TARGET Orrery::shared)
  find_package(Orrery 0.2 REQUIRED)
endif()

add_executable(example_c c/patch.c)
target_link_libraries(example_c PRIVATE Orrery::static)

add_executable(example_flight c/flight.c)
target_link_libraries(example_flight PRIVATE Orrery::shared)

add_executable(example_cpp cpp/landing.cpp)
target_link_libraries(example_cpp PRIVATE Orrery::shared)

if(TARGET Orrery::client)
  add_executable(example_stream cpp/stream.cpp)
  target_link_libraries(example_stream PRIVATE Orrery::client)
endif()
