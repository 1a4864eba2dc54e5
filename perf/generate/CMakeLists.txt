# Writes game files. It shares no code with Roost's readers, so that each checks the other.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(roost_generate STATIC ${sources})
target_include_directories(roost_generate PUBLIC include PRIVATE .)
target_link_libraries(roost_generate PRIVATE roost_flags m)
