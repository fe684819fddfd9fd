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

add_executable(lockstep
    arrangement.cpp bench.cpp check.cpp compare.cpp converge.cpp describe.cpp devices.cpp launch.cpp main.cpp
    new.cpp on_ranks.cpp reference.cpp report.cpp resume.cpp rows.cpp run.cpp scaling.cpp schema.cpp
    sweep.cpp terminal.cpp verify.cpp)
target_link_libraries(lockstep PRIVATE lockstep_modules lockstep_run lockstep_output CLI11::CLI11)
set_source_files_properties(report.cpp PROPERTIES COMPILE_DEFINITIONS LOCKSTEP_VIZ="${PROJECT_SOURCE_DIR}/viz")
set_target_properties(lockstep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
