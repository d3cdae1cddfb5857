# The simulation. Like the generator, it reads no clock, starts no thread and opens no file.
add_library(orrery_sim STATIC
  world_stamp.cpp
)
orrery_compile_options(orrery_sim)
target_compile_options(orrery_sim PRIVATE -fno-exceptions)
target_link_libraries(orrery_sim PUBLIC orrery_procedural)
set_target_properties(orrery_sim PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
