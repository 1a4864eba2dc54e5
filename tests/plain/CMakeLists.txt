# Checks that need no Criterion, for the systems that Roost is cross-compiled for.
file(GLOB simulation CONFIGURE_DEPENDS ../simulation/*.c)
list(FILTER simulation EXCLUDE REGEX "_test\\.c$")
add_executable(simulate simulate.c ${simulation})
target_include_directories(simulate PRIVATE ..)
target_link_libraries(simulate PRIVATE roost_flags roost_internal roost_generate)
# The Criterion suite runs the same seeds.
set_target_properties(simulate PROPERTIES EXCLUDE_FROM_ALL ${ROOST_TESTS})

add_library(portable_vectors OBJECT vectors/primitives.c)
target_compile_definitions(portable_vectors PRIVATE RST_PORTABLE)
target_link_libraries(portable_vectors PRIVATE roost_flags)
add_executable(compare_vectors vectors/compare.c vectors/primitives.c)
target_link_libraries(compare_vectors PRIVATE roost_flags portable_vectors m)
add_test(NAME vectors COMMAND compare_vectors)
