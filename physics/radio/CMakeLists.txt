add_library(lockstep_radio STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/keys.cpp
    setup/clutter.cpp setup/coordinates.cpp setup/drive_tests.cpp setup/links.cpp setup/profile_files.cpp
    setup/setup.cpp setup/terrain.cpp setup/transmitter_table.cpp setup/transmitters.cpp setup/window.cpp
    analysis/drive_tests.cpp analysis/links.cpp analysis/map.cpp analysis/points.cpp analysis/statistics.cpp
    cpu/radio_cpu.cpp)
target_link_libraries(lockstep_radio PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(cpu/radio_cpu.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_radio starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_radio benchmark ${PROJECT_SOURCE_DIR}/scenarios/radio/country_network.yaml)
lockstep_embed(lockstep_radio sites ${PROJECT_SOURCE_DIR}/scenarios/radio/country_sites.csv)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_radio PRIVATE cuda/radio_cuda.cu)
endif()
