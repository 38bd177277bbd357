cmake_minimum_required(VERSION 3.20)
project(trail C)

find_package(orograph 1.1 REQUIRED)
enable_testing()
orograph_add_plugin(trail SOURCES trail.c GRAPHS rules.xml)
orograph_add_terrain(walk GRAPH rules.xml PLUGINS trail OUTPUTS trail.csv)
