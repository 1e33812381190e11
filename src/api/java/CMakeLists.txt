option(WARPBROT_JAVA "Build the Java binding if a JDK is found" ${PROJECT_IS_TOP_LEVEL})
if(NOT WARPBROT_JAVA OR CMAKE_CROSSCOMPILING)
  return()
endif()

# FindJNI would want AWT, which a headless JDK lacks, and might choose another JDK than javac's.
find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  cmake_path(SET jdk_headers NORMALIZE ${javac}/../../include)
  find_path(WARPBROT_JNI_INCLUDE_DIR jni.h HINTS ${jdk_headers} $ENV{JAVA_HOME}/include NO_DEFAULT_PATH)
endif()
if(NOT Java_FOUND OR NOT WARPBROT_JNI_INCLUDE_DIR)
  message(STATUS "Warpbrot: no Java binding, because no JDK 11 or later was found")
  return()
endif()

include(UseJava)
set(CMAKE_JAVA_COMPILE_FLAGS --release 11 -Xlint:all,-options)
add_jar(warpbrot_jar SOURCES warpbrot/Warpbrot.java OUTPUT_NAME warpbrot OUTPUT_DIR ${PROJECT_BINARY_DIR})

add_library(warpbrot_jni SHARED binding.cpp)
target_include_directories(warpbrot_jni SYSTEM PRIVATE ${WARPBROT_JNI_INCLUDE_DIR} ${WARPBROT_JNI_INCLUDE_DIR}/linux)
target_link_libraries(warpbrot_jni PRIVATE warpbrot::warpbrot warpbrot_flags)
set_target_properties(warpbrot_jni PROPERTIES SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH $ORIGIN)
