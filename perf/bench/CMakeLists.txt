option(ROOST_BENCH "Build the benchmarks, which need oneTBB" OFF)
if(NOT ROOST_BENCH)
    return()
endif()

enable_language(CXX)
find_package(TBB CONFIG REQUIRED)
find_library(ROOST_BENCH_STORM storm)

# NAME.c becomes bench_NAME.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    target_link_libraries(bench_${name} PRIVATE roost_flags roost_internal roost_generate
                          $<$<BOOL:${ROOST_BENCH_STORM}>:${ROOST_BENCH_STORM}>)
    if(name STREQUAL jobs)
        target_sources(bench_jobs PRIVATE tbb_peer.cpp)
        target_compile_features(bench_jobs PRIVATE cxx_std_17)
        target_link_libraries(bench_jobs PRIVATE TBB::tbb)
    endif()
endforeach()
