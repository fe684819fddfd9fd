# Adds physics/NAME to the program, unless LOCKSTEP_MODULES leaves it out. The folder makes the target lockstep_NAME,
# and its module.hpp declares `Module lockstep::NAME::module()`.
macro(lockstep_module name)
    if(LOCKSTEP_MODULES STREQUAL "all" OR "${name}" IN_LIST LOCKSTEP_MODULES)
        add_subdirectory(physics/${name})
        list(APPEND LOCKSTEP_BUILT_MODULES ${name})
    endif()
endmacro()

# Lets a target write `#include "NAME.inc"` for a string literal with the text of a file.
function(lockstep_embed target name file)
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
