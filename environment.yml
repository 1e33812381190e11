# All that builds, tests and runs Warpbrot, with no need of root. tools/run uses it where the system's packages cannot serve.
name: warpbrot
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - sysroot_linux-64=2.28 # the oldest glibc that the result runs with
  - binutils
  - cmake
  - ninja
  - pkg-config
  - patchelf # for tools/package
  - cli11
  - fmt
  - fontconfig
  - gmp
  - imgui
  - libdeflate
  - libhwy
  - libiconv
  - libjpeg-turbo
  - libpng
  - libtiff
  - mpfr
  - nlohmann_json
  - openexr
  - sdl2
  - tomlplusplus
  - zlib
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-cupti-dev
  - cuda-nvrtc-dev
  - cuda-nvtx-dev
  - libcurand-dev # for profiling programs that use it
  - ffmpeg
  - gmock
  - gtest
