# Someone else's project. It finds an installed Roost, or fetches one when ROOST_GIT is a URL.
cmake_minimum_required(VERSION 3.21)
project(host C)

if(ROOST_GIT)
    include(FetchContent)
    FetchContent_Declare(roost GIT_REPOSITORY ${ROOST_GIT} GIT_TAG ${ROOST_GIT_TAG})
    FetchContent_MakeAvailable(roost)
else()
    find_package(roost 1.0 REQUIRED)
endif()

add_executable(host minimal.c)
target_link_libraries(host PRIVATE roost::roost)
