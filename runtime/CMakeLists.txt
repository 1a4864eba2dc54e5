roost_module(roost_runtime)
target_include_directories(roost_runtime SYSTEM PRIVATE ${ROOST_XXHASH_INCLUDE})
target_link_libraries(roost_runtime PRIVATE roost_m2 roost_jobs roost_scheduler PkgConfig::roost_uv)

set(modules roost_m2 roost_jobs roost_scheduler roost_runtime)

add_library(roost SHARED)
add_library(roost::roost ALIAS roost)
target_link_libraries(roost PRIVATE ${modules} Threads::Threads m)
target_include_directories(roost INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/m2/include>
                                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
# A thread that used mimalloc crashes on exit if the library was unloaded first.
target_link_options(roost PRIVATE -Wl,-z,nodelete)
set_target_properties(roost PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# The same code with its private names in reach, for tests and benchmarks.
add_library(roost_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(roost_internal PUBLIC ${modules} PkgConfig::roost_uv Threads::Threads m)
target_include_directories(roost_internal PUBLIC .)
