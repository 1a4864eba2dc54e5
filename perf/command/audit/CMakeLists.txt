# The storm's renderer. It calls nothing in Roost, so tests can play a faulty library to it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(roost_audit STATIC ${sources})
target_include_directories(roost_audit PUBLIC .. $<TARGET_PROPERTY:roost,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(roost_audit SYSTEM PRIVATE ${ROOST_XXHASH_INCLUDE})
target_link_libraries(roost_audit PRIVATE roost_flags roost_program ${roost_math})
