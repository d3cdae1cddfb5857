# From wall time to ticks. It is handed the time, so it builds wherever the simulation does.
add_library(orrery_driver STATIC driver.cpp)
orrery_compile_options(orrery_driver)
target_compile_options(orrery_driver PRIVATE -fno-exceptions)
target_link_libraries(orrery_driver PUBLIC orrery_sim)
set_target_properties(orrery_driver PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
