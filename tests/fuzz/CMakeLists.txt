option(ROOST_FUZZ "Build the libFuzzer targets, which need clang" OFF)
if(NOT ROOST_FUZZ)
    return()
elseif(NOT CMAKE_C_COMPILER_ID MATCHES Clang OR NOT ROOST_MPQ)
    message(FATAL_ERROR "ROOST_FUZZ needs clang and ROOST_MPQ")
endif()

# A second build of the parsers, the only code whose coverage steers the fuzzer.
get_target_property(parser_sources roost_m2 SOURCES)
get_target_property(file_sources roost_runtime SOURCES)
list(FILTER file_sources INCLUDE REGEX "/runtime/(files/|base/[a-z_]+\\.c)")
add_library(roost_fuzzed STATIC ${parser_sources} ${file_sources} $<TARGET_OBJECTS:roost_jobs>)
target_include_directories(roost_fuzzed PUBLIC $<TARGET_PROPERTY:roost_m2,INCLUDE_DIRECTORIES>
                           $<TARGET_PROPERTY:roost_runtime,INCLUDE_DIRECTORIES>)
target_compile_definitions(roost_fuzzed PUBLIC RST_MPQ)
target_compile_options(roost_fuzzed PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(roost_fuzzed PUBLIC roost_flags roost_program PkgConfig::roost_uv ${ROOST_STORM_LIBRARY}
                      ${ROOST_DEFLATE_LIBRARY} bz2 m)

file(GLOB support CONFIGURE_DEPENDS ../support/test_*.c ../support/*_check.c ../support/*_parser.c)
add_library(roost_fuzz_support STATIC ${support})
target_include_directories(roost_fuzz_support PUBLIC ..)
target_link_libraries(roost_fuzz_support PUBLIC roost_fuzzed roost_generate)

add_executable(fuzz_seeds seeds/write_seeds.c)
target_link_libraries(fuzz_seeds PRIVATE roost_fuzz_support -fsanitize=fuzzer-no-link)
add_custom_target(fuzzers DEPENDS fuzz_seeds)

# NAME.c becomes fuzz_NAME, and the samples of NAME_parser become its seeds.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE roost_fuzz_support -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
    list(APPEND parsers ${name}_parser)
endforeach()
list(JOIN parsers , names)
list(JOIN parsers ,& addresses)
target_compile_definitions(fuzz_seeds PRIVATE "PARSER_NAMES=${names}" "PARSER_ADDRESSES=&${addresses}")
