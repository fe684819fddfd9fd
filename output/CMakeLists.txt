add_library(lockstep_output STATIC
    assembly.cpp background.cpp benchmark_file.cpp checkpoint.cpp comparison.cpp convergence_file.cpp csv.cpp disk.cpp
    exports.cpp files.cpp hdf5.cpp layout.cpp piece_writer.cpp pieces.cpp run_folder.cpp schema.cpp scribe.cpp
    seal.cpp slices.cpp summary_file.cpp sweep_folder.cpp verification.cpp vtk_frames.cpp xml.cpp)
target_compile_definitions(lockstep_output PUBLIC LOCKSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(lockstep_output
    PUBLIC lockstep_model Threads::Threads
    PRIVATE lockstep_input HDF5::Serial nlohmann_json::nlohmann_json ZLIB::ZLIB ${VTK_LIBRARIES})

if(GDAL_FOUND)
    target_sources(lockstep_output PRIVATE geotiff.cpp)
    target_link_libraries(lockstep_output PRIVATE GDAL::GDAL)
endif()
