target_sources(unit_tests PRIVATE checks_test.cpp map_test.cpp)
