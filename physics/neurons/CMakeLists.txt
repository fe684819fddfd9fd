add_library(lockstep_neurons STATIC
    module.cpp outputs.cpp problem.cpp simulation.cpp
    keys/custom_keys.cpp keys/keys.cpp keys/neuron_keys.cpp keys/neuron_value.cpp keys/population_keys.cpp
    keys/projection_keys.cpp keys/settings.cpp keys/sonata_circuit.cpp keys/sonata_keys.cpp
    setup/cells.cpp setup/column.cpp setup/equation_checks.cpp setup/equations.cpp setup/inputs.cpp setup/lists.cpp
    setup/positions.cpp setup/projections.cpp setup/propagators.cpp setup/setup.cpp setup/sizes.cpp setup/sources.cpp
    setup/wiring/connect.cpp setup/wiring/wiring.cpp
    solver/assembly.cpp solver/compiled_equations.cpp solver/network_state.cpp solver/sharing.cpp
    solver/synapse_tables.cpp
    analysis/activity.cpp analysis/correlation.cpp analysis/frames.cpp analysis/populations.cpp analysis/projections.cpp
    cpu/neurons_cpu.cpp)
target_link_libraries(lockstep_neurons PUBLIC lockstep_model PRIVATE lockstep_input)
set_source_files_properties(cpu/neurons_cpu.cpp analysis/activity.cpp PROPERTIES COMPILE_OPTIONS "${LOCKSTEP_HOT_LOOPS}")
lockstep_embed(lockstep_neurons starter ${CMAKE_CURRENT_SOURCE_DIR}/starter.yaml)
lockstep_embed(lockstep_neurons benchmark ${PROJECT_SOURCE_DIR}/scenarios/neurons/microcircuit.yaml)

if(LOCKSTEP_HAS_CUDA)
    target_sources(lockstep_neurons PRIVATE cuda/neurons_cuda.cu)
    lockstep_embed_headers(lockstep_neurons kernel_headers physics/neurons/cuda/epochs.cuh)
endif()
