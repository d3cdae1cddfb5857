target_sources(orrery_procedural PRIVATE patch_mesh.cpp)
