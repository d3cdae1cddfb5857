target_sources(orrery_procedural PRIVATE
  cube_sphere.cpp
)
