# The compiler and libraries for a machine without root. lockstep.sh makes this environment itself when it cannot use
# apt. By hand: micromamba create -f environment.yml
name: lockstep
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build. nvcc 12.4 and later accept GCC 13.
  - c-compiler
  - cxx-compiler
  - gxx 13.*
  - ccache
  - cmake >=3.22
  - ninja
  - cli11
  - eigen
  - fmt
  - hdf5 * nompi*
  - libgdal-core
  - libgdal-netcdf
  - libiconv
  - nlohmann_json
  - openmpi
  - openssl
  - udunits2
  - vtk >=9 # the CMake files of vtk-base fail without the rest
  - yaml-cpp
  - zlib
  # For the report
  - python >=3.9
  - h5py
  - matplotlib-base
  - numpy
  # For the tests
  - catch2
  - gmsh
  - jsonschema
  - pandas
  - pip
  - pytest
  - pyyaml
  - setuptools
  - wheel
  - xarray
