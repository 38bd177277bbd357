cmake_minimum_required(VERSION 3.20)
project(terrain NONE)

find_package(orograph REQUIRED)
orograph_add_terrain(out GRAPH terrain.xml DEFINES relief=300)
