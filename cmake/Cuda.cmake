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
    # An nvcc before version 12 lacks C++20, and each version refuses compilers that are newer than itself.
    set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial)
    file(WRITE ${trial}.cu "#include <span>\n__global__ void kernel() {}\n")
    if(DEFINED ENV{CUDAHOSTCXX})
        set(host_compiler -ccbin $ENV{CUDAHOSTCXX})
    endif()
    execute_process(COMMAND ${LOCKSTEP_NVCC} ${host_compiler} -std=c++20 -c ${trial}.cu -o ${trial}.o
                    RESULT_VARIABLE failed ERROR_VARIABLE complaint)
    if(failed)
        message(WARNING "${LOCKSTEP_NVCC} cannot compile C++20 here, so this build is for the CPU alone:\n${complaint}")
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
        if(present GREATER_EQUAL 70 AND supported MATCHES "sm_${present}\n")
            set(CMAKE_CUDA_ARCHITECTURES ${present})
        endif()
    endif()
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # so that the program starts where there is no driver
enable_language(CUDA)
set(LOCKSTEP_HAS_CUDA ON)
message(STATUS "CUDA ${CMAKE_CUDA_COMPILER_VERSION} for architecture ${CMAKE_CUDA_ARCHITECTURES}")
