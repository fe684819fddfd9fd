# CPack runs this on the installed files, before it packs them.
if(CPACK_LOCKSTEP_MARCH STREQUAL "native")
    message(WARNING "This package runs only on processors like this one. The preset `package` builds for all.")
endif()

# Debian's Python and zsh look in places of their own.
if(CPACK_GENERATOR STREQUAL "DEB")
    set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)
    file(MAKE_DIRECTORY ${usr}/lib/python3/dist-packages)
    file(CREATE_LINK ../../../share/lockstep/python/lockstep ${usr}/lib/python3/dist-packages/lockstep SYMBOLIC)
    file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)
endif()
