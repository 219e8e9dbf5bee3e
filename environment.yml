# What building and running PhaseCast needs. `bootstrap` installs it into .prefix.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=14.4
  - sysroot_linux-64=2.34
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  - openmpi=5.0
  - hdf5=2.2=mpi_openmpi*
  - petsc=3.26=real*
  - libtorch=2.14=cpu_mkl*
  - fftw=3.3
  - highfive=3.3
  - yaml-cpp=0.8
  - nlohmann_json=3.12
  - fmt=12.1
  - cli11=2.7
  - muparser=2.3
  - indicators=2.3
  - inja=3.5
  - libpng=1.6
  - libgd=2.3
  - xxhash=0.8
  - openssl=3
  - gnuplot=6.0
  - gtest=1.18
