add_library(lockstep_josephson STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/keys.cpp
    setup/checks.cpp setup/ensembles.cpp setup/flux_plan.cpp setup/point.cpp setup/scan.cpp setup/setup.cpp
    setup/theory.cpp setup/time_step.cpp setup/washboard.cpp setup/waveforms.cpp
    solver/flux_tally.cpp solver/observer.cpp solver/trajectories.cpp
    analysis/detection.cpp analysis/escape.cpp analysis/estimates.cpp analysis/forward_flux.cpp analysis/iv.cpp
    analysis/passages.cpp analysis/report.cpp
    cpu/josephson_cpu.cpp)
target_link_libraries(lockstep_josephson PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(cpu/josephson_cpu.cpp analysis/passages.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_josephson starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_josephson benchmark ${PROJECT_SOURCE_DIR}/scenarios/josephson/direct_ramp.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_josephson PRIVATE cuda/josephson_cuda.cu)
endif()
