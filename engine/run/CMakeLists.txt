add_library(lockstep_run STATIC
    assistant.cpp benchmark.cpp catalogue.cpp collector.cpp convergence_study.cpp dealer.cpp expectations.cpp
    extrapolation.cpp fingerprint.cpp levels.cpp measures.cpp oscillations.cpp overrides.cpp parameters.cpp
    placement.cpp plan.cpp reductions.cpp row_reader.cpp run.cpp
    schedule_keys.cpp signals.cpp sweep.cpp sweep_schedule.cpp workers.cpp)
target_link_libraries(lockstep_run PUBLIC lockstep_model PRIVATE lockstep_input)
