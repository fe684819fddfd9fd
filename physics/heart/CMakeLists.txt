add_library(lockstep_heart STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/four_chamber.cpp keys/keys.cpp
    setup/electrodes.cpp setup/geometry.cpp setup/mesh_cells.cpp setup/protocol.cpp setup/setup.cpp setup/sites.cpp
    setup/tissues.cpp setup/voxels.cpp setup/wall.cpp
    solver/state.cpp
    analysis/frames.cpp analysis/history.cpp analysis/results.cpp analysis/sampler.cpp
    cpu/heart_cpu.cpp)
target_link_libraries(lockstep_heart PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(cpu/heart_cpu.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)
lockstep_embed(lockstep_heart starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_heart benchmark ${PROJECT_SOURCE_DIR}/scenarios/heart/benchmark.yaml)
lockstep_embed(lockstep_heart four_chamber ${PROJECT_SOURCE_DIR}/scenarios/heart/sinus_beat.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_heart PRIVATE cuda/heart_cuda.cu)
endif()
