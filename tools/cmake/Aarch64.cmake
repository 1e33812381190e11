# A toolchain file for Debian's aarch64 cross compiler. WARPBROT_SYSROOT holds the unpacked arm64 libraries;
# the C and C++ runtimes are the compiler's own.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triple aarch64-linux-gnu)
set(CMAKE_C_COMPILER ${triple}-gcc)
set(CMAKE_CXX_COMPILER ${triple}-g++)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WARPBROT_SYSROOT)

set(CMAKE_FIND_ROOT_PATH ${WARPBROT_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

set(sysroot_libraries ${WARPBROT_SYSROOT}/usr/lib/${triple})
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${WARPBROT_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${sysroot_libraries}/pkgconfig:${WARPBROT_SYSROOT}/usr/share/pkgconfig)
set(CMAKE_CXX_FLAGS_INIT "-Wno-psabi -isystem ${WARPBROT_SYSROOT}/usr/include/${triple}")
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${sysroot_libraries})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/${triple} -E LD_LIBRARY_PATH=${sysroot_libraries})
