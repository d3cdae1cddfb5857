# Files in and out.
find_package(PNG REQUIRED)

add_library(orrery_formats STATIC
  atomic_file.cpp
  png.cpp
  projection.cpp
  terrain_picture.cpp
)
orrery_compile_options(orrery_formats)
target_link_libraries(orrery_formats PUBLIC orrery_procedural PRIVATE PNG::PNG)
