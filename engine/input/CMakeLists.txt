add_library(lockstep_input STATIC
    abaqus.cpp antenna_file.cpp binary_file.cpp dialect.cpp esri_ascii.cpp funwave.cpp gmsh.cpp hdf5_handle.cpp hdf5_reader.cpp
    nifti.cpp nrrd.cpp number_rows.cpp numbers.cpp obj.cpp path_profile.cpp plane_field.cpp projection.cpp raster.cpp
    raster_file.cpp solid.cpp sonata_config.cpp sonata_tables.cpp spheres.cpp spike_file.cpp srtm.cpp stl.cpp
    surface_mesh.cpp table.cpp volume_mesh.cpp vtk_file.cpp vtk_solid.cpp vtk_surface.cpp word_table.cpp)
target_link_libraries(lockstep_input
    PUBLIC lockstep_scenario
    PRIVATE lockstep_compute HDF5::Serial nlohmann_json::nlohmann_json ZLIB::ZLIB ${VTK_LIBRARIES})
set_source_files_properties(plane_field.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")

if(GDAL_FOUND)
    target_sources(lockstep_input PRIVATE gdal_raster.cpp)
    target_compile_definitions(lockstep_input PUBLIC LOCKSTEP_WITH_GDAL)
    target_link_libraries(lockstep_input PRIVATE GDAL::GDAL)
endif()
