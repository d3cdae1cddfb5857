target_sources(orrery_procedural PRIVATE
  find.cpp
  matcher.cpp
  name_key.cpp
  parameters.cpp
  sky.cpp
  sweep.cpp
)
