target_sources(unit_tests PRIVATE backends_test.cpp cells_test.cpp checks_test.cpp wiring_test.cpp)
