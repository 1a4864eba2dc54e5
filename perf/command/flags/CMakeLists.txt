# The flags and settings files that the command and the viewer share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(roost_flags_cli STATIC ${sources})
target_include_directories(roost_flags_cli PUBLIC ..)
target_link_libraries(roost_flags_cli PUBLIC roost roost_compiler roost_program PRIVATE roost_flags ${roost_math})
if(MSVC)
    find_package(unofficial-getopt-win32 CONFIG REQUIRED)
    target_link_libraries(roost_flags_cli PUBLIC unofficial::getopt-win32::getopt)
endif()

pkg_check_modules(roost_inih QUIET IMPORTED_TARGET inih)
if(NOT roost_inih_FOUND)
    message(STATUS "Building without --settings, which needs inih: libinih-dev")
    return()
endif()
target_compile_definitions(roost_flags_cli PRIVATE WITH_INIH)
target_link_libraries(roost_flags_cli PRIVATE PkgConfig::roost_inih)

# Debian's inih is configured at run time. Others keep lines under 200 bytes, and only ";" ends a value.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::roost_inih)
check_symbol_exists(ini_max_line ini.h ROOST_INIH_SWITCHES)
target_compile_definitions(roost_flags_cli PRIVATE $<$<BOOL:${ROOST_INIH_SWITCHES}>:INIH_SWITCHES>)
