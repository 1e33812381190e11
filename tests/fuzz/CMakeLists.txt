add_executable(warpbrot_fuzz readers_fuzz.cpp)
target_link_libraries(warpbrot_fuzz PRIVATE warpbrot_io)
target_link_options(warpbrot_fuzz PRIVATE -fsanitize=fuzzer)
