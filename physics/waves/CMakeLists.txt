add_library(lockstep_waves STATIC
    basin.cpp keys.cpp maps.cpp module.cpp outputs.cpp probes.cpp problem.cpp simulation.cpp spectra.cpp wavemakers.cpp
    cpu/waves_cpu.cpp)
target_link_libraries(lockstep_waves PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(basin.cpp maps.cpp cpu/waves_cpu.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_waves starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_waves benchmark ${PROJECT_SOURCE_DIR}/scenarios/waves/barred_beach.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_waves PRIVATE cuda/waves_cuda.cu)
endif()
