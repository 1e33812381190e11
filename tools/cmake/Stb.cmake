# Sets STB_INCLUDE_DIR. conda-forge has no package of stb, so without the system's its three headers are downloaded.
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
if(STB_INCLUDE_DIR)
  return()
endif()

set(stb_source https://raw.githubusercontent.com/nothings/stb/31c1ad37456438565541f4919958214b6e762fb4)
if(DEFINED ENV{WARPBROT_STB_URL})
  set(stb_source $ENV{WARPBROT_STB_URL})
endif()
set(stb_folder ${PROJECT_BINARY_DIR}/stb)
set(stb_headers stb_easy_font.h stb_image.h stb_image_write.h)
set(stb_hashes 7b48b52a316477766c0a7a096b33a29bcbd847b6fab4fabd32bb3fdb7cea1a60
               594c2fe35d49488b4382dbfaec8f98366defca819d916ac95becf3e75f4200b3
               cbd5f0ad7a9cf4468affb36354a1d2338034f2c12473cf1a8e32053cb6914a05)
foreach(header wanted IN ZIP_LISTS stb_headers stb_hashes)
  file(DOWNLOAD ${stb_source}/${header} ${stb_folder}/${header} TLS_VERIFY ON TIMEOUT 60 STATUS outcome)
  file(SHA256 ${stb_folder}/${header} found)
  if(NOT found STREQUAL wanted)
    file(REMOVE_RECURSE ${stb_folder})
    message(FATAL_ERROR "stb is not installed, and ${stb_source}/${header} did not give the expected file (${outcome}). "
                        "Install libstb-dev, or set CMAKE_INCLUDE_PATH to a folder with stb's headers.")
  endif()
endforeach()
set(STB_INCLUDE_DIR ${stb_folder} CACHE PATH "The folder of stb's headers" FORCE)
