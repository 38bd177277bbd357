cmake_minimum_required(VERSION 3.20)
project(chunks C)

find_package(orograph 1.1 REQUIRED)
add_executable(chunks chunks.c)
target_link_libraries(chunks orograph::orograph)
