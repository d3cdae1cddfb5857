target_sources(orrery_procedural PRIVATE
  cell_selection.cpp
  patch_extent.cpp
  patch_selection.cpp
  view_checks.cpp
)
