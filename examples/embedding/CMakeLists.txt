cmake_minimum_required(VERSION 3.20)
project(embedding C)

find_package(orograph REQUIRED)
foreach(program chunks rings)
  add_executable(${program} ${program}.c)
  target_link_libraries(${program} orograph::orograph)
endforeach()
