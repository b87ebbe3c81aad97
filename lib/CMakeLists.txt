find_path(ISL_INCLUDE_DIR isl/set.h REQUIRED)
find_library(ISL_LIBRARY isl REQUIRED)

# What every part of the translator needs from LLVM.
add_library(UsesLLVM INTERFACE)
target_include_directories(UsesLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(UsesLLVM INTERFACE LLVM)

# One library for each directory. A precompiled header makes the build several times faster.
function(add_component Name)
  cmake_parse_arguments(PARSE_ARGV 1 Component "" "" "USES;PRECOMPILE")
  file(GLOB Sources CONFIGURE_DEPENDS ${Name}/*.cpp)
  add_library(${Name} STATIC ${Sources})
  target_link_libraries(${Name} PUBLIC UsesLLVM ${Component_USES})
  target_precompile_headers(${Name} PRIVATE ${Component_PRECOMPILE})
endfunction()

set(SupportHeaders <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <deque>
                   <functional> <map> <set>)
add_component(Support PRECOMPILE ${SupportHeaders})
add_component(IR PRECOMPILE ${SupportHeaders})
add_component(Analysis USES IR ${ISL_LIBRARY} PRECOMPILE ${SupportHeaders})
target_include_directories(Analysis SYSTEM PRIVATE ${ISL_INCLUDE_DIR})
add_component(Transforms USES Analysis PRECOMPILE ${SupportHeaders})
set(ClangHeaders <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
                 <clang/Lex/Preprocessor.h> ${SupportHeaders})
add_component(Frontend USES IR Support clang-cpp PRECOMPILE ${ClangHeaders})
add_component(CodeGen USES Frontend PRECOMPILE ${ClangHeaders})
add_component(Report USES Support PRECOMPILE ${SupportHeaders})
foreach(Asset page.css page.js)
  configure_file(Report/${Asset} ${PROJECT_BINARY_DIR}/share/acc2cuda/${Asset} COPYONLY)
  install(FILES Report/${Asset} DESTINATION share/acc2cuda)
endforeach()
add_component(Driver PRECOMPILE ${SupportHeaders})
math(EXPR VersionNumber "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(Driver PRIVATE ACC2CUDA_VERSION_NUMBER=${VersionNumber}
                                          ACC2CUDA_CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
                                          ACC2CUDA_FIBERS="$<TARGET_FILE:Boost::context>")
