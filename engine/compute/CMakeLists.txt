add_library(lockstep_compute STATIC ceilings_cpu.cpp cpu.cpp fourier.cpp machine.cpp register_writer.cpp sort_cpu.cpp
    world.cpp)
target_link_libraries(lockstep_compute PUBLIC lockstep_options PRIVATE Eigen3::Eigen)
set_source_files_properties(ceilings_cpu.cpp fourier.cpp sort_cpu.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")

if(LOCKSTEP_MPI AND MPI_C_FOUND)
    target_sources(lockstep_compute PRIVATE mpi_transport.cpp)
    target_link_libraries(lockstep_compute PRIVATE MPI::MPI_C)
    set_source_files_properties(mpi_transport.cpp PROPERTIES COMPILE_DEFINITIONS "OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
else()
    target_sources(lockstep_compute PRIVATE without_mpi.cpp)
endif()

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_compute PRIVATE ceilings_cuda.cu copy_cuda.cu cuda.cu gpu_glance.cu runtime_compiler.cu
        sort_cuda.cu)
    target_link_libraries(lockstep_compute PRIVATE ${CMAKE_DL_LIBS})
    lockstep_embed(lockstep_compute runtime_std ${CMAKE_CURRENT_SOURCE_DIR}/runtime_std.cuh)
    set_source_files_properties(runtime_compiler.cu PROPERTIES
        COMPILE_DEFINITIONS LOCKSTEP_CUDA_LIBRARIES="${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/lib64")
    target_compile_definitions(lockstep_compute PUBLIC LOCKSTEP_WITH_CUDA)
else()
    target_sources(lockstep_compute PRIVATE without_cuda.cpp)
endif()
