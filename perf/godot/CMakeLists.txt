# The benchmark's part of the Godot project. examples/godot adds this folder.
add_library(bench_godot MODULE clock.c)
target_link_libraries(bench_godot PRIVATE roost_godot_binding roost_example_flags)
set_target_properties(bench_godot PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${project_folder}/bench>)
configure_file(clock.gdextension ${project_folder}/bench/clock.gdextension COPYONLY)
configure_file(teleport.gd ${project_folder}/bench/teleport.gd COPYONLY)
file(WRITE ${project_folder}/bench/.gdignore "")
