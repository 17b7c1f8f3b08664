---
packages_by_family:
  RedHat: [gcc, gcc-c++, gcc-gfortran, make, cmake, perl, tar, xz, rsync, gnuplot,
           boost-devel, fmt-devel, gmp-devel, libpng-devel, libasan]
  Debian: [gcc, g++, gfortran, make, cmake, perl, tar, xz-utils, rsync, gnuplot-nox,
           libboost-program-options-dev, libfmt-dev, libgmp-dev, libpng-dev]
