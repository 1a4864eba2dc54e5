set(system linux)
set(other_system windows)
if(WIN32)
    set(system windows)
    set(other_system linux)
endif()

roost_module(roost_jobs "/os/(${other_system}/[a-z_]+|(${system}/)?program)\\.c$")
target_link_libraries(roost_jobs PRIVATE PkgConfig::roost_uv)

# The system's calls for the command, the generator and the viewer, since the library keeps its own hidden.
add_library(roost_program STATIC EXCLUDE_FROM_ALL os/disk.c os/program.c os/${system}/disk.c os/${system}/program.c)
set_target_properties(roost_program PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(roost_program PUBLIC include PRIVATE .)
target_link_libraries(roost_program PRIVATE roost_flags PkgConfig::roost_uv)
if(WIN32)
    set(manifest ${CMAKE_CURRENT_SOURCE_DIR}/os/windows/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
    target_sources(roost_program PRIVATE os/windows/threads.c
                   INTERFACE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${manifest}>)
endif()

# Sanitizers cannot see into mimalloc. A static Roost would put it on the host's link line, where Debian's
# build replaces malloc for the whole process.
if(NOT ROOST_ALLOCATOR MATCHES "^(auto|mimalloc|system)$")
    message(FATAL_ERROR "ROOST_ALLOCATOR: \"${ROOST_ALLOCATOR}\" is not auto, mimalloc or system")
elseif(ROOST_ALLOCATOR STREQUAL "mimalloc" OR
       (ROOST_ALLOCATOR STREQUAL "auto" AND NOT ROOST_SANITIZE AND NOT ROOST_STATIC))
    if(NOT TARGET mimalloc)
        find_package(mimalloc CONFIG REQUIRED)
    endif()
    target_compile_definitions(roost_jobs PRIVATE RST_MIMALLOC)
    target_link_libraries(roost_jobs PRIVATE $<IF:$<TARGET_EXISTS:mimalloc>,mimalloc,mimalloc-static>)
    set(roost_allocator_library mimalloc PARENT_SCOPE)
endif()
