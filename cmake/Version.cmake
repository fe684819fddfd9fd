# Gives a target the text of `lockstep --version`. The commit is looked up again whenever one of the further arguments
# is rebuilt or changed, and after each commit or checkout.
function(lockstep_version target)
    set(cuda_text "not in this build")
    set(mpi_text "not in this build")
    set(gdal_text "not in this build")
    if(LOCKSTEP_HAS_CUDA)
        list(JOIN CMAKE_CUDA_ARCHITECTURES ", " architectures)
        set(cuda_text "${CMAKE_CUDA_COMPILER_VERSION}, for architectures ${architectures}")
    endif()
    if(LOCKSTEP_MPI AND MPI_C_FOUND)
        set(mpi_text "standard ${MPI_C_VERSION}")
    endif()
    if(LOCKSTEP_GDAL AND GDAL_FOUND)
        set(gdal_text ${GDAL_VERSION})
    endif()
    list(JOIN LOCKSTEP_BUILT_MODULES " " modules_text)
    configure_file(version.cpp.in version.cpp @ONLY)

    set(commit ${CMAKE_CURRENT_BINARY_DIR}/commit.inc)
    add_custom_command(OUTPUT ${commit} DEPFILE ${commit}.d DEPENDS ${ARGN} COMMENT "Looking up the commit"
        COMMAND ${CMAKE_COMMAND} -DCHECKOUT=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit}
                -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake
        VERBATIM)
    add_library(lockstep_version STATIC ${CMAKE_CURRENT_BINARY_DIR}/version.cpp ${commit})
    target_link_libraries(lockstep_version PRIVATE lockstep_options)
    target_link_libraries(${target} PRIVATE lockstep_version)
endfunction()
