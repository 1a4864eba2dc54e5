# The viewer's libraries, for Windows.

# Only a window with OpenGL, and its input.
foreach(part SHARED TEST AUDIO RENDER JOYSTICK HAPTIC HIDAPI POWER SENSOR LOCALE DIRECTX VULKAN OPENGLES)
    set(SDL_${part} OFF CACHE BOOL "")
endforeach()
set(SDL2_DISABLE_SDL2MAIN ON CACHE BOOL "")
add_subdirectory(${SOURCES}/libsdl2 sdl2 EXCLUDE_FROM_ALL)
set_target_properties(SDL2-static PROPERTIES EXCLUDE_FROM_ALL OFF OUTPUT_NAME SDL2)
install(TARGETS SDL2-static)
install(DIRECTORY ${SOURCES}/libsdl2/include/ TYPE INCLUDE)
install_pkg_config(sdl2 2 "-lSDL2 -lgdi32 -limm32 -lole32 -loleaut32 -lsetupapi -luuid -lversion -lwinmm")

# libepoxy is built with Meson, which does little more than this.
set(epoxy ${SOURCES}/libepoxy)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/epoxy)
file(WRITE ${generated}/config.h "#define ENABLE_EGL 0\n#define ENABLE_GLX 0\n#define ENABLE_X11 0\n")
execute_process(COMMAND python3 ${epoxy}/src/gen_dispatch.py --header --source --outputdir=${generated}
                        ${epoxy}/registry/gl.xml ${epoxy}/registry/wgl.xml COMMAND_ERROR_IS_FATAL ANY)
add_library(epoxy ${epoxy}/src/dispatch_common.c ${epoxy}/src/dispatch_wgl.c ${generated}/gl_generated_dispatch.c
            ${generated}/wgl_generated_dispatch.c)
target_include_directories(epoxy PRIVATE ${epoxy}/include ${epoxy}/src ${generated} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(epoxy PRIVATE -O0) # its thousands of stubs each run once
install(TARGETS epoxy)
install(FILES ${epoxy}/include/epoxy/common.h ${epoxy}/include/epoxy/gl.h ${generated}/gl_generated.h
        DESTINATION include/epoxy)
install(FILES ${epoxy}/COPYING DESTINATION licenses RENAME libepoxy.txt)
install_pkg_config(epoxy 1 "-lepoxy -lopengl32")

# stb is all headers, so the machine's own package serves.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/stb.c "#define STB_DS_IMPLEMENTATION\n#include <stb_ds.h>\n"
     "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image_write.h>\n")
add_library(stb ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
target_include_directories(stb PRIVATE /usr/include/stb)
install(TARGETS stb)
install(DIRECTORY /usr/include/stb/ TYPE INCLUDE)
install(FILES /usr/share/doc/libstb-dev/copyright DESTINATION licenses RENAME stb.txt)
install_pkg_config(stb 1 -lstb)
