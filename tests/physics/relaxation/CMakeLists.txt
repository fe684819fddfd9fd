target_sources(unit_tests PRIVATE structures_test.cpp)
