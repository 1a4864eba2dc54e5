# Examples see only the public headers. Their callbacks leave arguments unused, as a host's do.
add_library(roost_example_flags INTERFACE)
target_link_libraries(roost_example_flags INTERFACE roost::roost)
target_compile_definitions(roost_example_flags INTERFACE _GNU_SOURCE)
target_compile_options(roost_example_flags INTERFACE ${roost_warnings} $<$<NOT:$<BOOL:${MSVC}>>:-Wno-unused-parameter>)

if(ROOST_VIEWER)
    add_subdirectory(viewer)
endif()

if(ROOST_GODOT)
    add_subdirectory(godot)
endif()

if(ROOST_EXAMPLES OR ROOST_TESTS)
    foreach(source minimal.c libuv_loop.c animation_provider.c cpp_host.cpp)
        get_filename_component(name ${source} NAME_WE)
        add_executable(example_${name} ${source})
        target_link_libraries(example_${name} PRIVATE roost_example_flags)
    endforeach()
    target_link_libraries(example_libuv_loop PRIVATE PkgConfig::roost_uv)
    target_compile_features(example_cpp_host PRIVATE cxx_std_17)
endif()
