roost_module(roost_runtime)
target_include_directories(roost_runtime SYSTEM PRIVATE ${ROOST_XXHASH_INCLUDE})
target_link_libraries(roost_runtime PRIVATE roost_m2 roost_jobs roost_scheduler PkgConfig::roost_uv)

add_custom_target(roost_layers COMMENT "Checking the layers of runtime/"
    COMMAND ${CMAKE_COMMAND} -DRUNTIME=${CMAKE_CURRENT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/check_layers.cmake)
add_dependencies(roost_runtime roost_layers)

# Archives: libdeflate, libbz2 and, for PKWARE's format, StormLib unpack their sectors.
find_path(ROOST_STORM_INCLUDE StormLib.h)
find_library(ROOST_STORM_LIBRARY NAMES storm StormLib)
find_path(ROOST_DEFLATE_INCLUDE libdeflate.h)
find_library(ROOST_DEFLATE_LIBRARY deflate)
find_package(BZip2 QUIET)
set(mpq_is_found OFF)
if(ROOST_STORM_INCLUDE AND ROOST_STORM_LIBRARY AND ROOST_DEFLATE_INCLUDE AND ROOST_DEFLATE_LIBRARY AND BZIP2_FOUND)
    set(mpq_is_found ON)
endif()
option(ROOST_MPQ "Read MPQ archives" ${mpq_is_found})
if(ROOST_MPQ AND NOT mpq_is_found)
    message(FATAL_ERROR "ROOST_MPQ needs StormLib, libdeflate and libbz2: libstorm-dev, libdeflate-dev and libbz2-dev")
elseif(ROOST_MPQ)
    target_compile_definitions(roost_runtime PUBLIC RST_MPQ __STORMLIB_NO_STATIC_LINK__)
    target_include_directories(roost_runtime SYSTEM PUBLIC ${ROOST_STORM_INCLUDE} ${ROOST_DEFLATE_INCLUDE})
    target_link_libraries(roost_runtime PRIVATE ${ROOST_STORM_LIBRARY} ${ROOST_DEFLATE_LIBRARY} BZip2::BZip2)
else()
    message(STATUS "Building without MPQ archives, which need libstorm-dev, libdeflate-dev and libbz2-dev")
endif()

set(modules roost_m2 roost_jobs roost_scheduler roost_runtime)

if(ROOST_STATIC)
    add_library(roost STATIC)
elseif(WIN32)
    add_library(roost SHARED)
    set_target_properties(roost PROPERTIES PREFIX "")
else()
    add_library(roost SHARED)
    # nodelete: a thread that used mimalloc crashes on exit if the library was unloaded first.
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(roost PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
    # mimalloc exports malloc and operator new. These two come before it in every search for a symbol, or a
    # host that loads Roost with dlopen would have blocks cross from one allocator to another.
    if(roost_allocator_library)
        target_link_options(roost PRIVATE LINKER:--push-state,--no-as-needed,-lc,-l:libstdc++.so.6,--pop-state)
    endif()
    set_target_properties(roost PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                          LINK_DEPENDS ${exports})
endif()
add_library(roost::roost ALIAS roost)
target_link_libraries(roost PRIVATE "$<BUILD_INTERFACE:${modules};Threads::Threads;${roost_math}>")
target_include_directories(roost INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/m2/include>
                                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

# What a host must link after an installed static library.
if(ROOST_STATIC)
    set(libraries uv ${roost_allocator_library} pthread m)
    if(ROOST_MPQ)
        list(PREPEND libraries storm deflate bz2)
    endif()
    target_link_libraries(roost INTERFACE "$<INSTALL_INTERFACE:${libraries}>")
    set(roost_system_libraries ${libraries} PARENT_SCOPE)
endif()

# The same code with its private names in reach, for tests and benchmarks.
add_library(roost_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(roost_internal PUBLIC ${modules} PkgConfig::roost_uv Threads::Threads ${roost_math})
target_include_directories(roost_internal PUBLIC .)
