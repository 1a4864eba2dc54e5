pkg_check_modules(roost_view_needs QUIET IMPORTED_TARGET sdl2 epoxy stb)
find_path(ROOST_CGLM_INCLUDE cglm/cglm.h)
if(NOT roost_view_needs_FOUND OR NOT ROOST_CGLM_INCLUDE)
    message(STATUS "roost-view is not built: it needs SDL2, libepoxy, stb and cglm")
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(roost-view ${sources})
target_include_directories(roost-view PRIVATE .)
target_include_directories(roost-view SYSTEM PRIVATE ${ROOST_CGLM_INCLUDE})
# stb_ds assumes GNU C, and SDL would bring in every intrinsics header.
target_compile_definitions(roost-view PRIVATE typeof=__typeof__ SDL_DISABLE_IMMINTRIN_H SDL_MAIN_HANDLED)
target_link_libraries(roost-view PRIVATE roost_example_flags roost_flags_cli roost_generate
                      PkgConfig::roost_view_needs PkgConfig::roost_uv ${roost_math})
