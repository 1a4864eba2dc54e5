# Checks that need no Criterion, for the systems that Roost is cross-compiled for.
file(GLOB simulation CONFIGURE_DEPENDS ../simulation/*.c)
list(FILTER simulation EXCLUDE REGEX "_test\\.c$")
add_executable(simulate simulate.c ${simulation})
target_include_directories(simulate PRIVATE ..)
target_link_libraries(simulate PRIVATE roost_flags roost_internal roost_generate)
# The Criterion suite runs the same seeds.
set_target_properties(simulate PROPERTIES EXCLUDE_FROM_ALL ${ROOST_TESTS})
