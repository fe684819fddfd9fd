add_library(lockstep_relaxation STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/keys.cpp
    setup/assembly.cpp setup/chambers.cpp setup/elements.cpp setup/geometry.cpp setup/loading.cpp setup/meshes.cpp
    setup/polygons.cpp setup/raw_mesh.cpp setup/refinement.cpp
    solver/load_case.cpp solver/solver.cpp solver/state.cpp solver/tiles.cpp
    analysis/files.cpp analysis/form_finding.cpp analysis/results.cpp analysis/snapshot.cpp analysis/verdict.cpp
    cpu/relaxation_cpu.cpp)
target_link_libraries(lockstep_relaxation PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(
    setup/assembly.cpp setup/chambers.cpp setup/elements.cpp setup/geometry.cpp setup/meshes.cpp solver/load_case.cpp
    solver/state.cpp solver/tiles.cpp analysis/snapshot.cpp cpu/relaxation_cpu.cpp
    PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_relaxation starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_relaxation benchmark ${PROJECT_SOURCE_DIR}/scenarios/relaxation/large_disc.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_relaxation PRIVATE cuda/relaxation_cuda.cu)
endif()
