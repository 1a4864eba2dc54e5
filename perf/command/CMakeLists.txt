pkg_check_modules(roost_cjson REQUIRED IMPORTED_TARGET libcjson)

add_subdirectory(flags)
add_subdirectory(audit)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(flags|audit)/[^/]*$")
add_executable(roost_command ${sources})
set_target_properties(roost_command PROPERTIES OUTPUT_NAME roost)
target_include_directories(roost_command PRIVATE .)
target_link_libraries(roost_command PRIVATE roost_flags roost roost_flags_cli roost_audit PkgConfig::roost_cjson
                      PkgConfig::roost_uv ${roost_math} roost_generate)
