pkg_check_modules(fftw3f REQUIRED IMPORTED_TARGET GLOBAL fftw3f)
find_package(PNG REQUIRED)

phasecast_library(analysis NUMERICS
  SOURCES fast_transform.cpp matrix_transform.cpp measures.cpp picture.cpp png.cpp projection.cpp structure_factor.cpp
  PUBLIC phasecast::core
  PRIVATE PkgConfig::fftw3f PNG::PNG)
