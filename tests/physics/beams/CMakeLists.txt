target_sources(unit_tests PRIVATE checks_test.cpp tracking_test.cpp wakes_test.cpp)
