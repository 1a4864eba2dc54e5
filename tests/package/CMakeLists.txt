# Roost as hosts meet it: the examples, the headers, the library file and an installation.
set(world ${CMAKE_CURRENT_BINARY_DIR}/world)
add_test(NAME world/generate COMMAND roost_command generate ${world} --cols 1 --rows 1)
add_test(NAME world/remove COMMAND ${CMAKE_COMMAND} -E rm -rf ${world})
set_tests_properties(world/generate PROPERTIES FIXTURES_SETUP world TIMEOUT 300)
set_tests_properties(world/remove PROPERTIES FIXTURES_CLEANUP world)

# A test whose last argument is a generated world.
function(roost_world_test name)
    add_test(NAME ${name} COMMAND ${ARGN} ${world})
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED world TIMEOUT 300)
endfunction()

foreach(example minimal libuv_loop cpp_host animation_provider)
    roost_world_test(examples/${example} example_${example})
endforeach()

# A sanitizer replaces malloc, and every host would have to link its runtime.
if(ROOST_SANITIZE)
    return()
endif()

add_test(NAME examples/readme COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/readme.sh)

roost_world_test(package/installed ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
                 ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR})

# The minimal example, as part of a program and as its plugin.
add_library(package_guest OBJECT ${PROJECT_SOURCE_DIR}/examples/minimal.c)
set_target_properties(package_guest PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(package_guest PRIVATE main=guest_main)
target_link_libraries(package_guest PUBLIC roost::roost)
add_library(package_plugin MODULE)
target_link_libraries(package_plugin PRIVATE package_guest)

add_executable(package_linked_host malloc_host.c)
target_link_libraries(package_linked_host PRIVATE roost_flags package_guest ${CMAKE_DL_LIBS} Threads::Threads)
add_executable(package_plugin_host malloc_host.c)
target_compile_definitions(package_plugin_host PRIVATE PLUGIN="$<TARGET_FILE:package_plugin>")
target_link_libraries(package_plugin_host PRIVATE roost_flags ${CMAKE_DL_LIBS} Threads::Threads)
roost_world_test(package/linked package_linked_host)
roost_world_test(package/plugin package_plugin_host)

if(NOT ROOST_STATIC)
    add_library(package_cxx_library MODULE cxx_library.cpp)
    set(cxx $<TARGET_FILE:package_cxx_library>)
    add_executable(package_dlopen_host dlopen_host.c)
    target_include_directories(package_dlopen_host PRIVATE ..)
    target_compile_definitions(package_dlopen_host PRIVATE CXX_LIBRARY="${cxx}")
    target_link_libraries(package_dlopen_host PRIVATE roost_flags ${CMAKE_DL_LIBS})
    foreach(mode local global deep)
        add_test(NAME package/${mode}_before_cxx COMMAND package_dlopen_host ${mode} $<TARGET_FILE:roost> ${cxx})
        add_test(NAME package/${mode}_after_cxx COMMAND package_dlopen_host ${mode} ${cxx} $<TARGET_FILE:roost>)
    endforeach()
endif()
