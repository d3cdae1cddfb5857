target_sources(orrery_procedural PRIVATE
  evolution.cpp
  main_sequence.cpp
  photometry.cpp
  spectral_type.cpp
  star_state.cpp
)
