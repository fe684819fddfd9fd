add_library(lockstep_compute STATIC ceilings_cpu.cpp cpu.cpp fourier.cpp machine.cpp)
target_link_libraries(lockstep_compute PUBLIC lockstep_options OpenMP::OpenMP_CXX PRIVATE KissFFT::Headers)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_compute PRIVATE ceilings_cuda.cu cuda.cu)
    target_compile_definitions(lockstep_compute PUBLIC LOCKSTEP_WITH_CUDA)
else()
    target_sources(lockstep_compute PRIVATE without_cuda.cpp)
endif()
