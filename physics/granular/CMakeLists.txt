add_library(lockstep_granular STATIC
    filling.cpp granular_cpu.cpp keys.cpp lists.cpp lowering.cpp misfits.cpp module.cpp simulation.cpp solid_keys.cpp
    solver.cpp solver_state.cpp
    analysis/frames.cpp analysis/outputs.cpp analysis/solid_frames.cpp analysis/solid_surveyor.cpp
    analysis/surveyor.cpp setup/box_tree.cpp setup/generators.cpp setup/groups.cpp setup/hex_mesh.cpp setup/mesh_file.cpp
    setup/solids.cpp setup/stages.cpp setup/walls.cpp solids/arrays.cpp solids/element_at_rest.cpp solids/keeper.cpp)
target_link_libraries(lockstep_granular PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(granular_cpu.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_granular starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_granular tire_starter ${CMAKE_CURRENT_SOURCE_DIR}/tire_starter.yaml)
lockstep_embed(lockstep_granular benchmark ${PROJECT_SOURCE_DIR}/scenarios/granular/bed_benchmark.yaml)
lockstep_embed(lockstep_granular block_benchmark ${PROJECT_SOURCE_DIR}/scenarios/granular/block_benchmark.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_granular PRIVATE granular_cuda.cu)
endif()
