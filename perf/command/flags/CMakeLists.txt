pkg_check_modules(roost_inih REQUIRED IMPORTED_TARGET inih)

# The flags and settings files that the command and the viewer share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(roost_flags_cli STATIC ${sources})
target_include_directories(roost_flags_cli PUBLIC ..)
target_link_libraries(roost_flags_cli PUBLIC roost roost_compiler PRIVATE roost_flags PkgConfig::roost_inih m)

# Debian's inih is configured at run time. Others keep lines under 200 bytes, and only ";" ends a value.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::roost_inih)
check_symbol_exists(ini_max_line ini.h ROOST_INIH_SWITCHES)
target_compile_definitions(roost_flags_cli PRIVATE $<$<BOOL:${ROOST_INIH_SWITCHES}>:INIH_SWITCHES>)
