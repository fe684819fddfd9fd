# Turns CUDA on if nvcc is found, and sets LOCKSTEP_HAS_CUDA.
set(LOCKSTEP_HAS_CUDA OFF)
if(NOT LOCKSTEP_CUDA)
    return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(LOCKSTEP_NVCC nvcc PATHS $ENV{CUDA_HOME}/bin $ENV{CUDA_PATH}/bin /usr/local/cuda/bin)
    if(NOT LOCKSTEP_NVCC)
        message(STATUS "No nvcc: building for the CPU alone")
        return()
    endif()
    execute_process(COMMAND ${LOCKSTEP_NVCC} --version OUTPUT_VARIABLE nvcc_banner ERROR_QUIET)
    if(NOT nvcc_banner MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
        message(WARNING "${LOCKSTEP_NVCC} is not CUDA 12 or later, which C++20 needs: building for the CPU alone")
        return()
    endif()
    set(CMAKE_CUDA_COMPILER ${LOCKSTEP_NVCC} CACHE FILEPATH "The CUDA compiler")
endif()

# One architecture keeps the build short: that of the GPU here. With none, as on a cluster's login node, the build
# holds PTX for the oldest that is supported, which the driver of any later GPU compiles on first use.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET)
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
    if(capabilities MATCHES "^([0-9]+)\\.([0-9])")
        set(present ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
        execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE supported ERROR_QUIET)
        if(supported MATCHES "sm_${present}\n")
            set(CMAKE_CUDA_ARCHITECTURES ${present})
        endif()
    endif()
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # so that the program starts where there is no driver
enable_language(CUDA)
set(LOCKSTEP_HAS_CUDA ON)
message(STATUS "CUDA ${CMAKE_CUDA_COMPILER_VERSION} for architecture ${CMAKE_CUDA_ARCHITECTURES}")
