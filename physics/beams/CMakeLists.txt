add_library(lockstep_beams STATIC
    assembly.cpp beams_cpu.cpp keys.cpp module.cpp outputs.cpp problem.cpp sharing.cpp simulation.cpp
    analysis/frames.cpp analysis/history.cpp analysis/modes.cpp analysis/report.cpp
    setup/fill.cpp setup/kernels.cpp setup/rf.cpp setup/setup.cpp setup/start.cpp setup/wake_files.cpp setup/wakes.cpp)
target_link_libraries(lockstep_beams PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(beams_cpu.cpp setup/start.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_beams starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_beams benchmark ${PROJECT_SOURCE_DIR}/scenarios/beams/gap_484.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_beams PRIVATE beams_cuda.cu)
endif()
