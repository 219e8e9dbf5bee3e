# cmake -S . -B build -DPhaseCast_ROOT=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.24)
project(Coarsening LANGUAGES CXX)

find_package(PhaseCast 0.1 REQUIRED)

add_executable(coarsening coarsening.cpp)
target_link_libraries(coarsening PRIVATE PhaseCast::solver)
