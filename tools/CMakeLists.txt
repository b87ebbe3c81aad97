add_compile_definitions(ACC2CUDA_VERSION="${PROJECT_VERSION}")

add_executable(acc2cuda acc2cuda/CommandLine.cpp acc2cuda/Translation.cpp acc2cuda/main.cpp)
target_link_libraries(acc2cuda PRIVATE CodeGen Transforms Driver)
# Clang finds its own headers, and those of the C++ library, from where it is installed.
target_compile_definitions(acc2cuda PRIVATE ACC2CUDA_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
                                            ACC2CUDA_CLANG_FILES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")

foreach(Language cc c++)
  add_executable(acc2cuda-${Language} acc2cuda-cc/main.cpp)
  target_link_libraries(acc2cuda-${Language} PRIVATE Driver)
  target_compile_definitions(acc2cuda-${Language} PRIVATE ACC2CUDA_IS_CXX=$<STREQUAL:${Language},c++>)
endforeach()

set_target_properties(acc2cuda acc2cuda-cc acc2cuda-c++ PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS acc2cuda acc2cuda-cc acc2cuda-c++ DESTINATION bin)
add_subdirectory(package)
