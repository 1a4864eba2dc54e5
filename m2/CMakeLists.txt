roost_module(roost_m2)
target_include_directories(roost_m2 SYSTEM PRIVATE ${ROOST_XXHASH_INCLUDE})
