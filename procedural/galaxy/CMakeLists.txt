target_sources(orrery_procedural PRIVATE
  bands.cpp
)
