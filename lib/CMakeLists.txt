find_path(ISL_INCLUDE_DIR isl/set.h REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)

# What every part of the translator needs from LLVM.
add_library(UsesLLVM INTERFACE)
target_include_directories(UsesLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(UsesLLVM INTERFACE LLVM)

# One library for each directory, or for several. A precompiled header makes the build several times faster,
# and so does compiling each folder as one file. The files of a folder therefore cannot reuse each other's private names.
function(add_component Name)
  cmake_parse_arguments(PARSE_ARGV 1 Component "SHARED" "" "FROM;USES;PRECOMPILE")
  if(NOT Component_FROM)
    set(Component_FROM ${Name})
  endif()
  list(TRANSFORM Component_FROM APPEND /*.cpp)
  file(GLOB_RECURSE Sources CONFIGURE_DEPENDS ${Component_FROM})
  if(Component_SHARED)
    add_library(${Name} SHARED ${Sources})
  else()
    add_library(${Name} STATIC ${Sources})
  endif()
  set_target_properties(${Name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(Source IN LISTS Sources)
    cmake_path(GET Source PARENT_PATH Folder)
    cmake_path(GET Folder FILENAME Folder)
    set_source_files_properties(${Source} PROPERTIES UNITY_GROUP ${Folder})
  endforeach()
  target_link_libraries(${Name} PUBLIC UsesLLVM ${Component_USES})
  target_precompile_headers(${Name} PRIVATE ${Component_PRECOMPILE})
endfunction()

set(SupportHeaders <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <deque>
                   <functional> <map> <set>)
add_component(Support PRECOMPILE ${SupportHeaders})
# All that needs no Clang is one shared library, so that a plug-in sees the same copy as the program that loads it.
add_component(Optimiser SHARED FROM IR Analysis Transforms Tuning USES Support ${ISL_LIBRARY} PRECOMPILE ${SupportHeaders})
target_include_directories(Optimiser SYSTEM PRIVATE ${ISL_INCLUDE_DIR})
set_target_properties(Optimiser PROPERTIES OUTPUT_NAME acc2cuda-optimiser INSTALL_RPATH_USE_LINK_PATH ON
                                           LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                           VERSION ${PROJECT_VERSION})
install(TARGETS Optimiser DESTINATION lib)
install(DIRECTORY Analysis IR Support Transforms Tuning DESTINATION include/acc2cuda-ir FILES_MATCHING PATTERN *.h)
set(ClangHeaders <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
                 <clang/Lex/Preprocessor.h> ${SupportHeaders})
add_component(Frontend FROM Source Frontend LowerC USES Optimiser clang-cpp PRECOMPILE ${ClangHeaders})
add_component(CodeGen USES Frontend PRECOMPILE ${ClangHeaders})
add_component(Report USES Support PRECOMPILE ${SupportHeaders})
foreach(Asset page.css page.js)
  configure_file(Report/${Asset} ${PROJECT_BINARY_DIR}/share/acc2cuda/${Asset} COPYONLY)
  install(FILES Report/${Asset} DESTINATION share/acc2cuda)
endforeach()
add_component(Driver USES Support PRECOMPILE ${SupportHeaders})
target_compile_definitions(Driver PRIVATE ACC2CUDA_VERSION_NUMBER=${VersionNumber}
                                          ACC2CUDA_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
                                          ACC2CUDA_FIBERS="$<TARGET_FILE:Boost::context>")
add_component(Translator USES CodeGen Report Driver PRECOMPILE ${SupportHeaders})
# Clang finds its own headers, and those of the C++ library, from where it is installed.
target_compile_definitions(Translator PRIVATE ACC2CUDA_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
                                              ACC2CUDA_CLANG_FILES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
