add_library(lockstep_josephson STATIC
    checks.cpp ensembles.cpp flux_plan.cpp flux_tally.cpp josephson_cpu.cpp keys.cpp module.cpp observer.cpp outputs.cpp
    point.cpp problem.cpp scan.cpp setup.cpp simulation.cpp step.cpp theory.cpp washboard.cpp waveforms.cpp
    analysis/detection.cpp analysis/escape.cpp analysis/estimates.cpp analysis/forward_flux.cpp analysis/iv.cpp
    analysis/passages.cpp analysis/report.cpp)
target_link_libraries(lockstep_josephson PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(josephson_cpu.cpp analysis/passages.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_josephson starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_josephson benchmark ${PROJECT_SOURCE_DIR}/scenarios/josephson/direct_ramp.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_josephson PRIVATE josephson_cuda.cu)
endif()
