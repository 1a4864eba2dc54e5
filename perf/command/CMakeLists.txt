pkg_check_modules(roost_cjson REQUIRED IMPORTED_TARGET libcjson)

add_subdirectory(flags)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/flags/[^/]*$")
add_executable(roost_command ${sources})
set_target_properties(roost_command PROPERTIES OUTPUT_NAME roost)
target_include_directories(roost_command PRIVATE .)
target_include_directories(roost_command SYSTEM PRIVATE ${ROOST_XXHASH_INCLUDE})
target_link_libraries(roost_command PRIVATE roost_flags roost roost_flags_cli PkgConfig::roost_cjson
                      Threads::Threads m $<TARGET_NAME_IF_EXISTS:roost_generate>)
