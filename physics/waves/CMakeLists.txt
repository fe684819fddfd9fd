add_library(lockstep_waves STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/keys.cpp
    setup/basin.cpp setup/probes.cpp setup/spectra.cpp setup/wavemaker_checks.cpp setup/wavemakers.cpp
    analysis/maps.cpp
    cpu/waves_cpu.cpp)
target_link_libraries(lockstep_waves PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(setup/basin.cpp analysis/maps.cpp cpu/waves_cpu.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_waves starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_waves benchmark ${PROJECT_SOURCE_DIR}/scenarios/waves/barred_beach.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_waves PRIVATE cuda/waves_cuda.cu)
endif()
