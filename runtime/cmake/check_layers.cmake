# Fails the build when a folder of runtime/ includes one above it, or any but api/ names the streamer.
# Usage: cmake -DRUNTIME=FOLDER -P check_layers.cmake
cmake_minimum_required(VERSION 3.21)

# From the bottom up. docs/architecture.md says what each is for.
set(layers compiler/roost include/roost base base/settings files files/mpq tasks resources assets/upload assets assets/world
           scene scene/sharing scene/build scene/tiles scene/edit scene/reload scene/horizon api api/load)

file(GLOB_RECURSE sources RELATIVE ${RUNTIME} ${RUNTIME}/*.c ${RUNTIME}/*.h)
foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    list(FIND layers "${folder}" rank)
    if(rank EQUAL -1)
        message(SEND_ERROR "runtime/${source}: its folder has no place among the layers of check_layers.cmake")
        continue()
    endif()
    file(READ ${RUNTIME}/${source} text)
    if(text MATCHES "roost_streamer" AND NOT folder MATCHES "^(api|include/roost)$")
        message(SEND_ERROR "runtime/${source}: only api/ may know roost_streamer")
    endif()
    string(REGEX MATCHALL "#[ \t]*include[ \t]*[\"<][^\">]+" includes "${text}")
    list(TRANSFORM includes REPLACE ".*[\"<]" "")
    foreach(included ${includes})
        if(EXISTS ${RUNTIME}/${folder}/${included})
            cmake_path(SET included NORMALIZE ${folder}/${included})
        endif()
        cmake_path(NORMAL_PATH included)
        cmake_path(GET included PARENT_PATH included_folder)
        list(FIND layers "${included_folder}" included_rank)
        if(included_rank GREATER rank)
            message(SEND_ERROR "runtime/${source}: it includes ${included}, which is in a layer above it")
        endif()
    endforeach()
endforeach()
