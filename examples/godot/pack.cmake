# Packs addons/roost as a zip, with the libraries that it needs and their licences. Run by roost_godot_zip:
#   ADDON     the add-on's files but its binaries     LIBRARY   its binary for PLATFORM, such as linux-x86_64
#   EXTRA     finished folders of other platforms     STRIP     the program of that name
#   STAGE     a folder to work in                     ZIP       the file to write
cmake_minimum_required(VERSION 3.21)

set(addon ${STAGE}/addons/roost)
set(bin ${addon}/bin/${PLATFORM})
file(REMOVE_RECURSE ${STAGE})
file(COPY ${ADDON}/ DESTINATION ${addon})
file(MAKE_DIRECTORY ${bin}/licenses)
file(TOUCH ${bin}/licenses/.gdignore)

# Copies the copyright file of the Debian package that a file comes from, and the texts that it refers to.
function(add_licence name)
    execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE found ERROR_QUIET)
    string(REGEX MATCH "^[^:,]+" package "${found}")
    set(copyright /usr/share/doc/${package}/copyright)
    if(NOT EXISTS ${copyright})
        message(WARNING "${name}: no licence was found. Add it to the zip before you pass that on.")
        return()
    endif()
    file(COPY_FILE ${copyright} ${bin}/licenses/${package}.txt)
    file(READ ${copyright} text)
    string(REGEX MATCHALL "/usr/share/common-licenses/[-A-Za-z0-9.]*[A-Za-z0-9]" references "${text}")
    foreach(reference IN LISTS references)
        cmake_path(GET reference FILENAME title)
        if(EXISTS ${reference})
            file(COPY_FILE ${reference} ${bin}/licenses/${title}.txt)
        endif()
    endforeach()
endfunction()

# The C and C++ runtimes stay the system's own: its graphics driver needs them to be as new as itself.
file(GET_RUNTIME_DEPENDENCIES MODULES ${LIBRARY} RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
foreach(library IN LISTS LIBRARY needed)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${bin}/${name})
    if(name MATCHES "^libroost")
        execute_process(COMMAND ${STRIP} --strip-unneeded ${bin}/${name} COMMAND_ERROR_IS_FATAL ANY)
    else()
        add_licence(${name})
    endif()
endforeach()
add_licence(xxhash.h) # it is compiled in
file(RPATH_SET FILE ${bin}/libroost_godot.so NEW_RPATH $ORIGIN)

foreach(folder IN LISTS EXTRA)
    file(COPY ${folder} DESTINATION ${addon}/bin)
endforeach()

# An exported game takes along the files that this section lists.
file(APPEND ${addon}/roost.gdextension "\n[dependencies]\n")
file(GLOB platforms RELATIVE ${addon}/bin ${addon}/bin/*)
foreach(platform IN LISTS platforms)
    file(GLOB libraries RELATIVE ${addon} ${addon}/bin/${platform}/*.so* ${addon}/bin/${platform}/*.dll)
    list(FILTER libraries EXCLUDE REGEX "libroost_godot")
    list(TRANSFORM libraries REPLACE "(.+)" "\"\\1\": \"\"")
    list(JOIN libraries ", " entries)
    string(REPLACE - . features ${platform})
    file(APPEND ${addon}/roost.gdextension "${features} = {${entries}}\n")
endforeach()

file(REMOVE ${ZIP})
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${ZIP} --format=zip addons WORKING_DIRECTORY ${STAGE}
                COMMAND_ERROR_IS_FATAL ANY)
message(STATUS "Packed ${ZIP}")
