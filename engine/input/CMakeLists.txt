add_library(lockstep_input STATIC
    binary_file.cpp esri_ascii.cpp funwave.cpp hdf5_handle.cpp hdf5_reader.cpp nifti.cpp nrrd.cpp number_rows.cpp
    numbers.cpp plane_field.cpp raster.cpp solid.cpp sonata_config.cpp sonata_tables.cpp spike_file.cpp table.cpp
    vtk_solid.cpp)
target_link_libraries(lockstep_input
    PUBLIC lockstep_scenario
    PRIVATE OpenMP::OpenMP_CXX HDF5::Serial nlohmann_json::nlohmann_json ZLIB::ZLIB ${VTK_LIBRARIES})
set_source_files_properties(plane_field.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")

if(GDAL_FOUND)
    target_sources(lockstep_input PRIVATE gdal_raster.cpp)
    target_compile_definitions(lockstep_input PUBLIC LOCKSTEP_WITH_GDAL)
    target_link_libraries(lockstep_input PRIVATE GDAL::GDAL)
endif()
