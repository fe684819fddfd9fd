add_library(lockstep_walk STATIC module.cpp)
target_link_libraries(lockstep_walk PUBLIC lockstep_model)
set_source_files_properties(module.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_walk starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_walk PRIVATE walk_cuda.cu)
endif()
