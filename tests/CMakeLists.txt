set(LOCKSTEP_CASES ${PROJECT_SOURCE_DIR}/../shared/modules CACHE PATH
    "A folder with NAME/cases for each module: cases whose measured data is not shipped")

find_package(Catch2 QUIET)
find_program(LOCKSTEP_PYTEST NAMES pytest-3 pytest NAMES_PER_DIR)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/needs "${Catch2_DIR}\n${LOCKSTEP_PYTEST}\n") # lockstep.sh reads this
if(NOT Catch2_FOUND OR NOT LOCKSTEP_PYTEST)
    message(STATUS "The tests need Catch2 and pytest, and are left out")
    return()
endif()

add_executable(unit_tests
    support/main.cpp support/support.cpp conformance_test.cpp
    engine/compute/compute_test.cpp engine/compute/portable_test.cpp
    engine/input/input_test.cpp engine/run/extrapolation_test.cpp engine/run/plan_test.cpp
    engine/run/reductions_test.cpp engine/run/side_by_side_test.cpp
    engine/scenario/formula_test.cpp engine/scenario/keys_test.cpp engine/scenario/units_test.cpp output/pieces_test.cpp)
target_link_libraries(unit_tests PRIVATE lockstep_modules lockstep_run lockstep_input lockstep_output Catch2::Catch2)
target_compile_options(unit_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>) # it builds in half the time
target_precompile_headers(unit_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/support/catch.hpp>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
if(LOCKSTEP_HAS_CUDA)
    target_sources(unit_tests PRIVATE engine/compute/on_gpu.cu support/full_gpu.cu)
endif()

add_library(faults MODULE support/faults.cpp)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})

if(TARGET lockstep_beams)
    target_sources(unit_tests PRIVATE fuzz/parsers.cpp fuzz/properties_test.cpp)
    set_source_files_properties(fuzz/properties_test.cpp PROPERTIES
        COMPILE_DEFINITIONS LOCKSTEP_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
endif()
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzzer fuzz/fuzzer.cpp fuzz/parsers.cpp ${PROJECT_SOURCE_DIR}/physics/beams/setup/wake_files.cpp)
    target_link_libraries(fuzzer PRIVATE lockstep_input lockstep_model)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# The manual's worked example is tested like a module, unless it has been copied into physics/.
if(NOT TARGET lockstep_walk)
    add_subdirectory(${PROJECT_SOURCE_DIR}/docs/example/physics/walk example)
    target_include_directories(lockstep_walk PUBLIC ${PROJECT_SOURCE_DIR}/docs/example)
endif()
target_link_libraries(unit_tests PRIVATE lockstep_walk)

foreach(module ${LOCKSTEP_BUILT_MODULES})
    add_subdirectory(physics/${module})
    add_test(NAME ${module}_scenarios COMMAND lockstep verify ${PROJECT_SOURCE_DIR}/scenarios/${module} --cost quick)
    add_test(NAME ${module}_cases_with_data
             COMMAND sh -c "test -d \"$1\" || exit 77; exec \"$0\" verify \"$1\" --cost quick"
                     $<TARGET_FILE:lockstep> ${LOCKSTEP_CASES}/${module}/cases)
    set_tests_properties(${module}_cases_with_data PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME unit COMMAND unit_tests "~[gpu]~[whole_gpu]")
add_test(NAME unit_on_gpu COMMAND unit_tests "[gpu]")
add_test(NAME unit_on_full_gpu COMMAND unit_tests "[whole_gpu]")
set_tests_properties(unit_on_gpu unit_on_full_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "needs a GPU")
set_tests_properties(unit_on_full_gpu PROPERTIES RUN_SERIAL ON)

add_test(NAME command_line COMMAND ${LOCKSTEP_PYTEST} -q ${CMAKE_CURRENT_SOURCE_DIR}
                                   --ignore ${CMAKE_CURRENT_SOURCE_DIR}/cluster)
add_test(NAME cluster COMMAND ${LOCKSTEP_PYTEST} -q ${CMAKE_CURRENT_SOURCE_DIR}/cluster)
set_tests_properties(command_line cluster PROPERTIES ENVIRONMENT
    "LOCKSTEP=$<TARGET_FILE:lockstep>;LOCKSTEP_MPIRUN=${MPIEXEC_EXECUTABLE};PYTHONDONTWRITEBYTECODE=1")

set_tests_properties(unit command_line cluster PROPERTIES COST 1000) # the longest start first
