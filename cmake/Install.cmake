# `cmake --install`, CPack and pip all give this layout. The program finds share/ from its own place, so the whole may
# be moved.
set(bin bin)
set(share share)
if(SKBUILD) # a wheel: pip puts these two under the environment's prefix
    set(bin ${SKBUILD_SCRIPTS_DIR})
    set(share ${SKBUILD_DATA_DIR}/share)
endif()

set_target_properties(lockstep PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for libraries outside the system's folders
install(TARGETS lockstep RUNTIME DESTINATION ${bin})
install(DIRECTORY scenarios DESTINATION ${share}/lockstep PATTERN runs EXCLUDE)
install(DIRECTORY viz/lockstep DESTINATION ${share}/lockstep/python PATTERN __pycache__ EXCLUDE)
install(FILES cli/shells/lockstep.bash DESTINATION ${share}/bash-completion/completions RENAME lockstep)
install(FILES cli/shells/lockstep.zsh DESTINATION ${share}/zsh/site-functions RENAME _lockstep)
install(FILES README.md LICENSE CITATION.cff CONTRIBUTING.md DESTINATION ${share}/doc/lockstep)
install(DIRECTORY docs DESTINATION ${share}/doc/lockstep)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME lockstep)
set(CPACK_PACKAGE_VENDOR "The Lockstep developers")
set(CPACK_PACKAGE_CONTACT "The Lockstep developers")
set(CPACK_PACKAGE_FILE_NAME lockstep-${PROJECT_VERSION}-linux-${LOCKSTEP_MARCH})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_PACKAGE_DESCRIPTION "It simulates coastal waves, Josephson junctions, spiking neurons, particle beams,
the heart, radio coverage, membrane structures and granular flow.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_LOCKSTEP_MARCH ${LOCKSTEP_MARCH})
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/BeforePacking.cmake)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3-h5py, python3-matplotlib, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, paraview, python3-pandas, python3-xarray")
include(CPack)
