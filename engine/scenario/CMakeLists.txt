add_library(lockstep_scenario STATIC
    collections.cpp diagnostic.cpp document.cpp formula.cpp input_file.cpp keys.cpp power_formula.cpp random_value.cpp
    reading.cpp shape.cpp text.cpp unit_system.cpp units.cpp value_list.cpp values.cpp yaml.cpp yaml_limits.cpp)
target_link_libraries(lockstep_scenario
    PUBLIC lockstep_options fmt::fmt
    PRIVATE ${LOCKSTEP_YAML_TARGET} UDUNITS2::UDUNITS2 OpenSSL::Crypto Iconv::Iconv)
