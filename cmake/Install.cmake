# What `cmake --install` and `cpack` lay out. docs/installation.md describes it.

# CMake's own search path for installed programs leaves out libraries inside the checkout, as bootstrap's are. The build
# uses the same path, since CMake would otherwise pad it with an empty entry, which means the current folder.
get_filename_component(library_folders ${Kokkos_DIR}/../.. ABSOLUTE)
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  get_filename_component(folder ${prefix}/lib ABSOLUTE)
  list(APPEND library_folders ${folder})
endforeach()
# The system's own come last in any case. Named here, their libstdc++ would hide a newer one that LibTorch needs.
list(FILTER library_folders EXCLUDE REGEX "^/usr/lib(/[^/]*-linux-gnu)?$")
list(APPEND library_folders $ORIGIN/../dependencies/lib)

# environment.yml cannot supply the Kokkos that bootstrap unpacks from Debian's packages, so it goes along.
if(TARGET trilinos_kokkoscore)
  install(IMPORTED_RUNTIME_ARTIFACTS trilinos_kokkoscore LIBRARY DESTINATION lib/phasecast)
  install(FILES ${Kokkos_DIR}/../../../../share/doc/libtrilinos-kokkos-13.2/copyright
    DESTINATION lib/phasecast RENAME kokkos-copyright OPTIONAL)
  list(APPEND library_folders $ORIGIN/../lib/phasecast)
endif()

function(phasecast_install target)
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "${library_folders}" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} ${ARGN})
endfunction()

foreach(suffix IN ITEMS "" -campaign -forecast -gpu -implicit -learn -solver)
  if(TARGET phasecast${suffix})
    phasecast_install(phasecast${suffix} DESTINATION bin)
  endif()
endforeach()

if(TARGET phasecast_library)
  include(CMakePackageConfigHelpers)
  phasecast_install(phasecast_library EXPORT PhaseCastTargets LIBRARY DESTINATION lib FILE_SET HEADERS DESTINATION include)
  configure_file(cmake/PhaseCastConfig.cmake.in PhaseCastConfig.cmake @ONLY)
  write_basic_package_version_file(PhaseCastConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(EXPORT PhaseCastTargets NAMESPACE PhaseCast:: DESTINATION lib/cmake/PhaseCast)
  install(FILES ${PROJECT_BINARY_DIR}/PhaseCastConfig.cmake ${PROJECT_BINARY_DIR}/PhaseCastConfigVersion.cmake
    DESTINATION lib/cmake/PhaseCast)
endif()

# As in the checkout, so that the manual's links hold.
install(FILES CHANGELOG.md README.md environment.yml DESTINATION share/phasecast)
install(DIRECTORY configs docs examples slurm DESTINATION share/phasecast
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME phasecast-${PROJECT_VERSION})
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
