# CPack reads this once for each kind of package. apt brings the Debian package's libraries, and the tarball its own.
if(CPACK_GENERATOR STREQUAL DEB)
  set(extra service)
else()
  set(extra libraries)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_ORRERY_BUILD} Orrery program / ${CPACK_ORRERY_BUILD} Orrery ${extra} /)
