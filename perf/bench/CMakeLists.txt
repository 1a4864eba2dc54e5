option(ROOST_BENCH "Build the benchmarks, which need oneTBB" OFF)
if(NOT ROOST_BENCH)
    return()
endif()

enable_language(CXX)
find_package(TBB CONFIG REQUIRED)
find_library(ROOST_BENCH_STORM storm)

# NAME.c or NAME.cpp becomes bench_NAME.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    target_link_libraries(bench_${name} PRIVATE roost_flags roost_internal roost_generate
                          $<$<BOOL:${ROOST_BENCH_STORM}>:${ROOST_BENCH_STORM}>)
    if(source MATCHES "\\.cpp$")
        target_compile_features(bench_${name} PRIVATE cxx_std_17)
        target_link_libraries(bench_${name} PRIVATE TBB::tbb)
    endif()
endforeach()
