# A source with flags of its own parses the headers itself: GCC 12 can crash on one made under other optimisations.
function(lockstep_skip_hot_loops target)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        get_source_file_property(flags ${folder}/${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
        if(flags)
            set_source_files_properties(${folder}/${source} TARGET_DIRECTORY ${target}
                                        PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
        endif()
    endforeach()
endfunction()

# Parses the common headers of the standard library once for all targets, which saves a quarter of the build.
# GCC takes one such header under other definitions; Clang does not.
function(lockstep_share_headers)
    if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        return()
    endif()
    set(headers algorithm array atomic cmath filesystem functional map memory numeric optional set span string variant
                vector)
    list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp CONTENT "")
    add_library(lockstep_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
    target_link_libraries(lockstep_headers PRIVATE lockstep_options)
    target_precompile_headers(lockstep_headers PRIVATE ${headers})
    foreach(target ${ARGN})
        target_precompile_headers(${target} REUSE_FROM lockstep_headers)
        lockstep_skip_hot_loops(${target})
    endforeach()
endfunction()
