add_subdirectory(generate)
add_subdirectory(command)
add_subdirectory(bench)
