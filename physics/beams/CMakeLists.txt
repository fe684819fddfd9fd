add_library(lockstep_beams STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/keys.cpp
    setup/fill.cpp setup/rf.cpp setup/setup.cpp setup/start.cpp setup/wake_files.cpp setup/wake_kernels.cpp
    setup/wake_poles.cpp setup/wakes.cpp
    solver/assembly.cpp solver/sharing.cpp
    analysis/frames.cpp analysis/history.cpp analysis/modes.cpp analysis/report.cpp
    cpu/beams_cpu.cpp)
target_link_libraries(lockstep_beams PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(cpu/beams_cpu.cpp setup/start.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_beams starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_beams benchmark ${PROJECT_SOURCE_DIR}/scenarios/beams/gap_484.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_beams PRIVATE cuda/beams_cuda.cu)
endif()
