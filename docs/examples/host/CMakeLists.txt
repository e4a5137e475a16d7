cmake_minimum_required(VERSION 3.20)
project(lander CXX)

find_package(Dazzle REQUIRED)
dazzle_add_module(pilot PATH pilot)

add_executable(lander engine/main.cpp)
target_compile_features(lander PRIVATE cxx_std_17)
target_include_directories(lander PRIVATE engine)
target_link_libraries(lander PRIVATE pilot)
# So that reloaded code can call parts of the engine that the pilot did not call before.
set_target_properties(lander PROPERTIES ENABLE_EXPORTS ON)
