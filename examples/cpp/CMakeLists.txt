cmake_minimum_required(VERSION 3.16)
project(outflank_game CXX)

find_package(outflank REQUIRED)

add_executable(game game.cpp)
target_compile_features(game PRIVATE cxx_std_17)
target_link_libraries(game PRIVATE outflank::outflank)
