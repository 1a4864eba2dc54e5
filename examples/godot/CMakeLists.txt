# The Godot add-on. The target roost_godot makes godot/ in the build folder: the demo, its tests and addons/roost.
set(ROOST_GODOT_PROGRAM "" CACHE FILEPATH "Godot 4.6 or later, for this machine; empty to find or install one")
set(godot ${ROOST_GODOT_PROGRAM})
if(NOT godot)
    execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/find_godot.sh OUTPUT_VARIABLE godot
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

# The interface header, and a header for each class of the engine.
set(api ${CMAKE_CURRENT_BINARY_DIR}/api)
set(generator ${CMAKE_CURRENT_SOURCE_DIR}/src/binding/generate.gd)
file(MAKE_DIRECTORY ${api})
add_custom_command(OUTPUT ${api}/godot/GlobalScope.h DEPENDS ${generator} WORKING_DIRECTORY ${api}
    COMMAND ${godot} --headless --quiet --dump-gdextension-interface --dump-extension-api
    COMMAND ${godot} --headless --no-header --script ${generator} --quit -- ${api}
    COMMENT "Dumping Godot's interface" VERBATIM)
add_custom_target(roost_godot_api DEPENDS ${api}/godot/GlobalScope.h)

set(project_folder ${PROJECT_BINARY_DIR}/godot)
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" platform)
string(REPLACE amd64 x86_64 platform ${platform})
string(REPLACE aarch64 arm64 platform ${platform})

file(GLOB binding_sources CONFIGURE_DEPENDS src/binding/*.c)
add_library(roost_godot_binding OBJECT ${binding_sources})
add_dependencies(roost_godot_binding roost_godot_api)
target_include_directories(roost_godot_binding PUBLIC src)
target_include_directories(roost_godot_binding SYSTEM PUBLIC ${api})
target_link_libraries(roost_godot_binding PRIVATE roost_example_flags)
set_target_properties(roost_godot_binding PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

include(src/render/shaders/embed.cmake)
roost_embed_shaders(${api})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(REMOVE_ITEM sources ${binding_sources})
add_library(roost_godot MODULE ${sources})
include(GenerateExportHeader)
generate_export_header(roost_godot EXPORT_FILE_NAME ${api}/roost_godot_export.h)
target_link_libraries(roost_godot PRIVATE roost_godot_binding roost_example_flags ${roost_math})
set_target_properties(roost_godot PROPERTIES PREFIX lib C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY $<1:${project_folder}/addons/roost/bin/${platform}>)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Unlike a RUNPATH, an RPATH also serves the libraries that those beside the add-on need.
    target_link_options(roost_godot PRIVATE LINKER:--disable-new-dtags LINKER:--no-undefined)
    set_target_properties(roost_godot PROPERTIES BUILD_RPATH $ORIGIN BUILD_RPATH_USE_ORIGIN ON)

    set(ROOST_GODOT_ZIP_EXTRA "" CACHE STRING "Folders to add to the zip's bin/, such as windows-x86_64")
    add_custom_target(roost_godot_zip
        COMMAND ${CMAKE_COMMAND} -DADDON=${CMAKE_CURRENT_SOURCE_DIR}/addon -DLIBRARY=$<TARGET_FILE:roost_godot>
                -DPLATFORM=${platform} "-DEXTRA=${ROOST_GODOT_ZIP_EXTRA}" -DSTRIP=${CMAKE_STRIP}
                -DSTAGE=${CMAKE_CURRENT_BINARY_DIR}/zip -DZIP=${PROJECT_BINARY_DIR}/roost-godot.zip
                -P ${CMAKE_CURRENT_SOURCE_DIR}/pack.cmake VERBATIM)
    add_subdirectory(${PROJECT_SOURCE_DIR}/perf/godot bench EXCLUDE_FROM_ALL)
endif()

# Godot writes into a project, so it is given a copy. Outside the editor it loads only the extensions listed.
file(WRITE ${project_folder}/.godot/extension_list.cfg "res://addons/roost/roost.gdextension\n")
add_custom_target(roost_godot_project
    COMMAND ${CMAKE_COMMAND} -E copy_directory demo ${project_folder}
    COMMAND ${CMAKE_COMMAND} -E copy_directory addon ${project_folder}/addons/roost
    COMMAND ${CMAKE_COMMAND} -E copy_directory tests ${project_folder}/tests
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMENT "Copying the Godot project" VERBATIM)
add_dependencies(roost_godot roost_godot_project)
