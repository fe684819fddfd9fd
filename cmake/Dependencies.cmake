find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(lockstep_options INTERFACE OpenMP::OpenMP_CXX) # for all, or they could not share precompiled headers
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2) # whose core.h has fmt::format only on request
    target_compile_definitions(lockstep_options INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(Iconv REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

find_package(yaml-cpp REQUIRED)
set(LOCKSTEP_YAML_TARGET $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

find_path(UDUNITS2_INCLUDE_DIR udunits2.h PATH_SUFFIXES udunits2 REQUIRED)
find_library(UDUNITS2_LIBRARY udunits2 REQUIRED)
add_library(UDUNITS2::UDUNITS2 INTERFACE IMPORTED)
target_include_directories(UDUNITS2::UDUNITS2 INTERFACE ${UDUNITS2_INCLUDE_DIR})
target_link_libraries(UDUNITS2::UDUNITS2 INTERFACE ${UDUNITS2_LIBRARY})

find_package(Eigen3 REQUIRED NO_MODULE) # for its FFT; FFTW is under the GPL

set(HDF5_PREFER_PARALLEL OFF)
find_package(HDF5 REQUIRED COMPONENTS C HL)
add_library(HDF5::Serial INTERFACE IMPORTED)
target_include_directories(HDF5::Serial INTERFACE ${HDF5_INCLUDE_DIRS})
target_link_libraries(HDF5::Serial INTERFACE ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES})

if(LOCKSTEP_MPI)
    find_package(MPI COMPONENTS C)
endif()

find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel CommonExecutionModel CommonMisc IOLegacy IOXML)
find_package(ZLIB REQUIRED)

if(LOCKSTEP_GDAL)
    find_package(GDAL 3)
endif()
