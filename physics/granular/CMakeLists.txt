add_library(lockstep_granular STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/keys.cpp keys/solid_keys.cpp
    setup/box_tree.cpp setup/contact_laws.cpp setup/element_at_rest.cpp setup/generators.cpp setup/groups.cpp
    setup/hex_mesh.cpp setup/mesh_file.cpp setup/solids.cpp setup/stages.cpp setup/walls.cpp
    solver/filling.cpp solver/lists.cpp solver/lowering.cpp solver/misfits.cpp solver/solid_arrays.cpp
    solver/solid_keeper.cpp solver/solver.cpp solver/solver_state.cpp
    analysis/frames.cpp analysis/grading.cpp analysis/series.cpp analysis/solid_frames.cpp analysis/solid_surveyor.cpp
    analysis/surveyor.cpp
    cpu/granular_cpu.cpp)
target_link_libraries(lockstep_granular PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(cpu/granular_cpu.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_granular starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_granular tire_starter ${CMAKE_CURRENT_SOURCE_DIR}/tire_starter.yaml)
lockstep_embed(lockstep_granular benchmark ${PROJECT_SOURCE_DIR}/scenarios/granular/bed_benchmark.yaml)
lockstep_embed(lockstep_granular block_benchmark ${PROJECT_SOURCE_DIR}/scenarios/granular/block_benchmark.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_granular PRIVATE cuda/granular_cuda.cu)
endif()
