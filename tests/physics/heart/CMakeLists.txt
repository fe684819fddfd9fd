target_sources(unit_tests PRIVATE checks_test.cpp excitation_test.cpp)
