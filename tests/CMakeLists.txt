pkg_check_modules(roost_criterion REQUIRED IMPORTED_TARGET criterion)
pkg_check_modules(roost_cjson REQUIRED IMPORTED_TARGET libcjson)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(roost_test_support OBJECT ${support_sources})
target_include_directories(roost_test_support PUBLIC .)
target_link_libraries(roost_test_support PUBLIC roost_flags roost_internal PkgConfig::roost_criterion
                      PkgConfig::roost_cjson $<TARGET_NAME_IF_EXISTS:roost_generate>)

# Criterion 2.4's runner leaks when tests with different timeouts run side by side.
if(ROOST_SANITIZE MATCHES address)
    set(criterion_options --jobs=1)
endif()

# ThreadSanitizer is slow, and has nothing to find in the tests of these suites that have one thread.
if(ROOST_SANITIZE STREQUAL "thread")
    set(options_of_m2 "--filter=*/*threads*")
    set(options_of_perf "--filter=@(storm*|check*)/*")
endif()

# One Criterion binary for a folder of tests, which may link further libraries.
function(roost_suite folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    if(sources)
        string(REPLACE / _ name test_${folder})
        add_executable(${name} ${sources})
        target_link_libraries(${name} PRIVATE roost_test_support ${ARGN})
        add_test(NAME ${folder} COMMAND ${name} ${criterion_options} ${options_of_${folder}})
        set_tests_properties(${folder} PROPERTIES TIMEOUT 900 FAIL_REGULAR_EXPRESSION "Tested: 0 ")
    endif()
endfunction()

roost_suite(m2)
roost_suite(jobs)
roost_suite(scheduler)
roost_suite(runtime)
add_test(NAME runtime/layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/runtime/layers.sh)
roost_suite(simulation)
roost_suite(perf roost_audit $<TARGET_FILE:roost_flags_cli>)
add_dependencies(test_perf roost_command)
set_tests_properties(perf PROPERTIES COST 1000) # the longest starts first

# The generator has one thread, and watching it would take most of the run.
if(ROOST_SANITIZE STREQUAL "thread")
    target_compile_options(roost_generate PRIVATE -fno-sanitize=thread -O2)
endif()
target_compile_definitions(test_perf PRIVATE WITH_MIMALLOC=$<BOOL:${roost_allocator_library}>)

# ThreadSanitizer cannot follow the threads of an OpenGL driver.
if(TARGET roost-view AND NOT ROOST_SANITIZE STREQUAL "thread")
    pkg_check_modules(roost_stb REQUIRED IMPORTED_TARGET stb)
    roost_suite(viewer PkgConfig::roost_stb)
    target_compile_definitions(test_viewer PRIVATE VIEWER_PROGRAM="$<TARGET_FILE:roost-view>")
    add_dependencies(test_viewer roost-view)
endif()

# Tests that must fail: .ci/run uses them to prove that a sanitizer's report fails a run.
foreach(fault leak race)
    add_executable(canary_${fault} EXCLUDE_FROM_ALL canary/${fault}.c)
    target_link_libraries(canary_${fault} PRIVATE roost_test_support)
endforeach()

add_subdirectory(package)
add_subdirectory(fuzz)
