roost_module(roost_jobs)
target_link_libraries(roost_jobs PRIVATE PkgConfig::roost_uv)

# Sanitizers cannot see into mimalloc, so their builds put the system's allocator behind the same interface.
if(NOT ROOST_SANITIZE)
    find_package(mimalloc CONFIG REQUIRED)
    target_compile_definitions(roost_jobs PRIVATE RST_MIMALLOC)
    target_link_libraries(roost_jobs PRIVATE mimalloc)
endif()
