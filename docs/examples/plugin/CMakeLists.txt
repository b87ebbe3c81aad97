cmake_minimum_required(VERSION 3.22)
# LLVM's package needs C as well.
project(flatten LANGUAGES C CXX)

find_package(acc2cuda REQUIRED COMPONENTS optimiser)
add_library(flatten MODULE Flatten.cpp)
target_link_libraries(flatten PRIVATE acc2cuda::optimiser)
