add_library(lockstep_neurons STATIC
    assembly.cpp compiled_equations.cpp module.cpp network_state.cpp neurons_cpu.cpp outputs.cpp problem.cpp settings.cpp
    sharing.cpp simulation.cpp sonata_circuit.cpp synapse_tables.cpp
    analysis/activity.cpp analysis/correlation.cpp analysis/frames.cpp analysis/populations.cpp analysis/projections.cpp
    keys/custom_keys.cpp keys/model_keys.cpp keys/neuron_keys.cpp keys/neuron_value.cpp keys/population_keys.cpp
    keys/projection_keys.cpp keys/sonata_keys.cpp
    setup/cells.cpp setup/column.cpp setup/equations.cpp setup/inputs.cpp setup/lists.cpp setup/positions.cpp
    setup/projections.cpp setup/propagators.cpp setup/setup.cpp setup/sizes.cpp setup/sources.cpp
    wiring/connect.cpp wiring/wiring.cpp)
target_link_libraries(lockstep_neurons PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(neurons_cpu.cpp analysis/activity.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_neurons starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_neurons benchmark ${PROJECT_SOURCE_DIR}/scenarios/neurons/microcircuit.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_neurons PRIVATE cuda/neurons_cuda.cu)
    lockstep_embed_headers(lockstep_neurons kernel_headers physics/neurons/cuda/epochs.cuh)
endif()
