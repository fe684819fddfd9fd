target_sources(unit_tests PRIVATE checks_test.cpp physics_test.cpp statistics_test.cpp)
