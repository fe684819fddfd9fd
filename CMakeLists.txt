cmake_minimum_required(VERSION 3.22)
project(Lockstep VERSION 0.1.0 DESCRIPTION "Runs physics scenarios on a GPU or the CPU"
        LANGUAGES C CXX) # the packages of HDF5 and VTK need C

option(LOCKSTEP_CUDA "Build the CUDA back end if nvcc is found" ON)
option(LOCKSTEP_GDAL "Read GeoTIFF, NetCDF and other rasters if GDAL is found" ON)
option(LOCKSTEP_MPI "Run on many ranks if MPI is found" ON)
option(LOCKSTEP_TESTS "Build the tests" ON)
option(LOCKSTEP_WERROR "Treat compiler warnings as errors" OFF)
set(LOCKSTEP_MARCH native CACHE STRING "The processor to build for, as in -march")
set(LOCKSTEP_MODULES all CACHE STRING "The folders of physics/ to build, or all")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Cuda)
include(CompilerOptions)
include(Dependencies)
include(Modules)

add_subdirectory(engine/compute)
add_subdirectory(engine/scenario)
add_subdirectory(engine/input)
add_subdirectory(engine/model)
add_subdirectory(engine/run)
add_subdirectory(output)

# The list of modules.
lockstep_module(waves)
lockstep_module(josephson)
lockstep_module(neurons)
lockstep_module(beams)
lockstep_module(heart)
lockstep_module(radio)
lockstep_module(relaxation)
lockstep_module(granular)

add_subdirectory(cli)
include(Install)

if(LOCKSTEP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
