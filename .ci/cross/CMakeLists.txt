# Builds Roost's dependencies as static libraries, from Debian's sources in the folder SOURCES.
cmake_minimum_required(VERSION 3.21)
project(roost_dependencies LANGUAGES C CXX)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # so that the variables below override options
set(BUILD_SHARED_LIBS OFF)
add_compile_options(-w)

# install_pkg_config(NAME VERSION FLAGS)
function(install_pkg_config name version flags)
    file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc "Name: ${name}\nDescription: ${name}\nVersion: ${version}\n"
         "Cflags: -I\${pcfiledir}/../../include\nLibs: -L\${pcfiledir}/.. ${flags}\n")
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

# Of libuv's two libraries, only the static one.
add_subdirectory(${SOURCES}/libuv1 libuv EXCLUDE_FROM_ALL)
set_target_properties(uv_a PROPERTIES EXCLUDE_FROM_ALL OFF OUTPUT_NAME uv)
if(WIN32)
    target_precompile_headers(uv_a PRIVATE <uv.h>)
endif()
get_target_property(uv_needs uv_a LINK_LIBRARIES)
list(JOIN uv_needs " -l" uv_needs)
install(TARGETS uv_a)
install(DIRECTORY ${SOURCES}/libuv1/include/ TYPE INCLUDE)
install_pkg_config(libuv 1 "-luv -l${uv_needs}")

# It must leave malloc alone.
set(MI_OVERRIDE OFF)
set(MI_BUILD_SHARED OFF)
set(MI_BUILD_OBJECT OFF)
set(MI_BUILD_TESTS OFF)
set(MI_INSTALL_TOPLEVEL ON)
add_subdirectory(${SOURCES}/mimalloc mimalloc)

# These have no CMake files, or none that are needed for so few sources.
file(GLOB deflate_sources ${SOURCES}/libdeflate/lib/*.c ${SOURCES}/libdeflate/lib/*/*.c)
add_library(deflate ${deflate_sources})
target_include_directories(deflate PRIVATE ${SOURCES}/libdeflate)
set(bz2_sources blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c)
list(TRANSFORM bz2_sources PREPEND ${SOURCES}/bzip2/)
add_library(bz2 ${bz2_sources})
target_include_directories(bz2 PUBLIC ${SOURCES}/bzip2)
add_library(cjson ${SOURCES}/cjson/cJSON.c)
target_compile_definitions(cjson PRIVATE CJSON_HIDE_SYMBOLS)
install(TARGETS deflate bz2 cjson)
install(FILES ${SOURCES}/libdeflate/libdeflate.h ${SOURCES}/bzip2/bzlib.h ${SOURCES}/cjson/cJSON.h
              ${SOURCES}/xxhash/xxhash.h TYPE INCLUDE)
install_pkg_config(libcjson 1 "-lcjson -lm")
if(EXISTS ${SOURCES}/libinih/ini.c)
    add_library(inih ${SOURCES}/libinih/ini.c)
    # As Roost sets Debian's inih at run time.
    target_compile_definitions(inih PRIVATE INI_MAX_LINE=4096 [[INI_INLINE_COMMENT_PREFIXES="\073\043"]])
    install(TARGETS inih)
    install(FILES ${SOURCES}/libinih/ini.h TYPE INCLUDE)
    install_pkg_config(inih 1 -linih)
endif()

# StormLib gets the bzip2 above in place of its own old copy. Its zlib only ever packs generated worlds.
add_library(BZip2::BZip2 ALIAS bz2)
file(WRITE ${PROJECT_BINARY_DIR}/modules/FindBZip2.cmake "set(BZIP2_FOUND ON)\n")
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_BINARY_DIR}/modules)
set(CMAKE_DISABLE_FIND_PACKAGE_ZLIB ON)
set(STORM_SKIP_INSTALL ON)
add_subdirectory(${SOURCES}/stormlib stormlib)
set_target_properties(storm PROPERTIES OUTPUT_NAME storm PUBLIC_HEADER "")
# Its copies of LibTomCrypt and LibTomMath are 200 small files, which it also offers as three.
get_target_property(storm_sources storm SOURCES)
list(FILTER storm_sources EXCLUDE REGEX /libtom)
file(GLOB tom_sources ${SOURCES}/stormlib/src/LibTom*.c)
set_property(TARGET storm PROPERTY SOURCES ${storm_sources} ${tom_sources})
target_precompile_headers(storm PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${SOURCES}/stormlib/src/StormPort.h>")
install(TARGETS storm)
install(FILES ${SOURCES}/stormlib/src/StormLib.h ${SOURCES}/stormlib/src/StormPort.h TYPE INCLUDE)

if(EXISTS ${SOURCES}/libsdl2)
    add_subdirectory(viewer)
endif()

# cglm is all headers, so the machine's own package serves.
install(DIRECTORY /usr/include/cglm TYPE INCLUDE)
install(FILES /usr/share/doc/libcglm-dev/copyright DESTINATION licenses RENAME cglm.txt)

if(MINGW)
    install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION licenses RENAME mingw-w64.txt)
    install(FILES /usr/share/doc/gcc-mingw-w64-base/copyright DESTINATION licenses RENAME gcc-runtime.txt)
    install(FILES /usr/share/common-licenses/GPL-3 DESTINATION licenses RENAME GPL-3.txt) # which that one cites
endif()
file(GLOB notices RELATIVE ${SOURCES} ${SOURCES}/*/debian/copyright ${SOURCES}/libinih/LICENSE.txt)
foreach(notice ${notices})
    string(REGEX MATCH "^[^/]+" package ${notice})
    install(FILES ${SOURCES}/${notice} DESTINATION licenses RENAME ${package}.txt)
endforeach()

# What configures Roost to use all this.
set(storm_needs ${CMAKE_INSTALL_PREFIX}/lib/libstorm.a ${CMAKE_INSTALL_PREFIX}/lib/libbz2.a stdc++)
if(WIN32)
    list(APPEND storm_needs wininet)
endif()
file(CONFIGURE OUTPUT roost.cmake @ONLY CONTENT [[
set(CMAKE_TOOLCHAIN_FILE "@CMAKE_TOOLCHAIN_FILE@" CACHE FILEPATH "")
set(CMAKE_FIND_ROOT_PATH "@CMAKE_INSTALL_PREFIX@" CACHE PATH "")
set(CMAKE_PREFIX_PATH "@CMAKE_INSTALL_PREFIX@" CACHE PATH "")
set(PKG_CONFIG_EXECUTABLE env PKG_CONFIG_PATH= "PKG_CONFIG_LIBDIR=@CMAKE_INSTALL_PREFIX@/lib/pkgconfig" pkg-config
    CACHE STRING "")
set(ROOST_STORM_LIBRARY "@storm_needs@" CACHE STRING "")
set(ROOST_LICENSES "@CMAKE_INSTALL_PREFIX@/licenses" CACHE PATH "")
]])
install(FILES ${PROJECT_BINARY_DIR}/roost.cmake DESTINATION .)
