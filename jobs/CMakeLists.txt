roost_module(roost_jobs)
target_link_libraries(roost_jobs PRIVATE PkgConfig::roost_uv)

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
    target_link_libraries(roost_jobs PRIVATE mimalloc)
    set(roost_allocator_library mimalloc PARENT_SCOPE)
endif()
