target_sources(unit_tests PRIVATE physics_test.cpp setup_test.cpp)
