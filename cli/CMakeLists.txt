list(TRANSFORM LOCKSTEP_BUILT_MODULES REPLACE "(.+)" "#include \"physics/\\1/module.hpp\"\n" OUTPUT_VARIABLE module_includes)
list(TRANSFORM LOCKSTEP_BUILT_MODULES APPEND "::module()" OUTPUT_VARIABLE module_calls)
list(TRANSFORM LOCKSTEP_BUILT_MODULES PREPEND "lockstep_" OUTPUT_VARIABLE module_targets)
list(JOIN module_includes "" module_includes)
list(JOIN module_calls ", " module_calls)
include(ViewScripts)
lockstep_view_scripts(view_scripts)
configure_file(modules.cpp.in modules.cpp @ONLY)

add_library(lockstep_modules STATIC ${CMAKE_CURRENT_BINARY_DIR}/modules.cpp)
target_link_libraries(lockstep_modules PUBLIC lockstep_model ${module_targets})

set(command_sources
    arrangement.cpp bench.cpp check.cpp compare.cpp completion.cpp converge.cpp describe.cpp devices.cpp examples.cpp
    huge_pages.cpp installation.cpp launch.cpp main.cpp new.cpp on_ranks.cpp outcome.cpp reference.cpp report.cpp
    resume.cpp row_runner.cpp rows.cpp run.cpp scaling.cpp schema.cpp sweep.cpp sweep_progress.cpp terminal.cpp
    verify.cpp wrong_processor.cpp)
add_executable(lockstep ${command_sources})
target_link_libraries(lockstep PRIVATE lockstep_modules lockstep_run lockstep_output CLI11::CLI11)
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(DEFINED ENV{CONDA_PREFIX})
    set(LOCKSTEP_CONDA_PROGRAMS $ENV{CONDA_PREFIX}/bin CACHE INTERNAL "")
endif()
set_source_files_properties(report.cpp PROPERTIES
    COMPILE_DEFINITIONS LOCKSTEP_CONDA_PROGRAMS="${LOCKSTEP_CONDA_PROGRAMS}")
set_source_files_properties(installation.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_CHECKOUT="${PROJECT_SOURCE_DIR}")
set_source_files_properties(wrong_processor.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_MARCH="${LOCKSTEP_MARCH}")

set(libraries lockstep_compute lockstep_scenario lockstep_input lockstep_run lockstep_output ${module_targets})
include(Precompiled)
lockstep_share_headers(lockstep ${libraries})
include(Version)
lockstep_version(lockstep lockstep_modules ${libraries} ${command_sources})
