# A program of its own, so that it is quick to build under ThreadSanitizer. The static layers are its reference.
add_executable(warpbrot_api_tests api_test.cpp channels_test.cpp ../support/engines.cpp)
target_link_libraries(warpbrot_api_tests PRIVATE warpbrot::warpbrot warpbrot_io warpbrot_render GTest::gmock_main)
target_compile_options(warpbrot_api_tests PRIVATE -O0)
set_target_properties(warpbrot_api_tests PROPERTIES UNITY_BUILD OFF)
gtest_discover_tests(warpbrot_api_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 300)

function(script_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

function(skipped_test name reason)
  script_test(${name} sh -c "echo 'SKIPPED: ${reason}' && exit 77")
endfunction()

set(examples ${PROJECT_SOURCE_DIR}/examples/library)
enable_language(C)
add_executable(warpbrot_example ${examples}/example.c)
target_link_libraries(warpbrot_example PRIVATE warpbrot::warpbrot warpbrot_flags)
set_target_properties(warpbrot_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(warpbrot_example PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${WARPBROT_WERROR}>:-Werror>)
if(CMAKE_CROSSCOMPILING)
  return()  # the scripts below run what was built
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
script_test(Library.ExportsOnlyItsHeader ${here}/exports.sh $<TARGET_FILE:warpbrot_library>)
script_test(Library.ExampleInC ${here}/c_example.sh $<TARGET_FILE:warpbrot_example>)
foreach(shell bash zsh fish)
  script_test(Completion.${shell} ${here}/../cli/completion.sh ${shell} $<TARGET_FILE:warpbrot>)
endforeach()

if(WARPBROT_SANITIZE)
  skipped_test(Library.ExampleInPython "Python cannot load a library built with sanitizers")
else()
  script_test(Library.ExampleInPython ${here}/python_example.sh $<TARGET_FILE:warpbrot_library>)
endif()

if(WARPBROT_SANITIZE)
  skipped_test(Library.FromJava "a JVM cannot load a library built with sanitizers")
elseif(NOT TARGET warpbrot_jni)
  skipped_test(Library.FromJava "no JDK was found, or WARPBROT_JAVA is off")
else()
  # The heap is fixed and touched at the start, so that any growth of the process is native.
  find_package(Java 11 QUIET REQUIRED COMPONENTS Runtime)
  script_test(Library.FromJava ${Java_JAVA_EXECUTABLE} -Xcheck:jni -Xms128m -Xmx128m -XX:+AlwaysPreTouch
              -XX:TieredStopAtLevel=1 -Djava.library.path=${PROJECT_BINARY_DIR}
              -cp ${PROJECT_BINARY_DIR}/warpbrot.jar ${here}/BindingTest.java)
  set_tests_properties(Library.FromJava PROPERTIES FAIL_REGULAR_EXPRESSION "WARNING in native;WARNING: JNI")
endif()
