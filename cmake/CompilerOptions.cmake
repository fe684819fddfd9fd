if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # which does not know nvcc's flag for C++20
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

# Reading and writing gain nothing from -O3 but a longer build. The solvers ask for it themselves.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(LOCKSTEP_HOT_LOOPS $<$<NOT:$<CONFIG:Debug>>:-O3>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # These passes turn min, max and ?: into branches, which the vectoriser then rebuilds with many more masks.
    list(APPEND LOCKSTEP_HOT_LOOPS -fno-thread-jumps -fno-tree-pre -fno-tree-sink)
endif()

find_program(LOCKSTEP_CCACHE ccache)
if(LOCKSTEP_CCACHE)
    # Without these two, ccache passes over whatever uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${LOCKSTEP_CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${LOCKSTEP_CCACHE})
endif()

# Contraction is off so that an inline function rounds alike wherever it is compiled; code that wants a fused
# multiply-add writes one. There is no -ffast-math, which would remove the tests for NaN.
set(cxx_options -march=${LOCKSTEP_MARCH} -ffp-contract=off -fno-math-errno -fno-trapping-math -Wall -Wextra -Wshadow)
set(cuda_options --fmad=false --expt-relaxed-constexpr --extended-lambda -lineinfo
    -Xcompiler=-ffp-contract=off)
if(LOCKSTEP_WERROR)
    list(APPEND cxx_options -Werror)
    list(APPEND cuda_options -Werror=all-warnings)
endif()

add_library(lockstep_options INTERFACE)
target_include_directories(lockstep_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(lockstep_options INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
target_link_options(lockstep_options INTERFACE LINKER:--as-needed)
