# find_package(acc2cuda) gives the target acc2cuda::runtime, and acc2cuda_translate.
# find_package(acc2cuda COMPONENTS optimiser) gives acc2cuda::optimiser, for plug-ins, and needs no CUDA.
include(CMakeFindDependencyMacro)
get_filename_component(acc2cuda_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if("optimiser" IN_LIST acc2cuda_FIND_COMPONENTS)
  find_dependency(LLVM 22.1 CONFIG)
  if(NOT TARGET acc2cuda::optimiser)
    add_library(acc2cuda::optimiser SHARED IMPORTED)
    set_target_properties(acc2cuda::optimiser PROPERTIES
      IMPORTED_LOCATION "${acc2cuda_PREFIX}/lib/libacc2cuda-optimiser.so"
      INTERFACE_INCLUDE_DIRECTORIES "${acc2cuda_PREFIX}/include/acc2cuda-ir;${LLVM_INCLUDE_DIRS}"
      INTERFACE_COMPILE_FEATURES cxx_std_17
      INTERFACE_LINK_LIBRARIES LLVM)
  endif()
  return()
endif()

find_dependency(CUDAToolkit)
find_dependency(Threads)

if(NOT TARGET acc2cuda::runtime)
  add_library(acc2cuda::runtime STATIC IMPORTED)
  set_target_properties(acc2cuda::runtime PROPERTIES
    IMPORTED_LOCATION "${acc2cuda_PREFIX}/lib/libacc2cuda.a"
    INTERFACE_INCLUDE_DIRECTORIES "${acc2cuda_PREFIX}/include"
    INTERFACE_LINK_LIBRARIES "CUDA::cudart_static;Threads::Threads")
  add_executable(acc2cuda::translator IMPORTED)
  set_target_properties(acc2cuda::translator PROPERTIES IMPORTED_LOCATION "${acc2cuda_PREFIX}/bin/acc2cuda")
endif()

# acc2cuda_translate(VARIABLE FILE... [OPTIONS ...]) sets VARIABLE to the generated .cu files.
function(acc2cuda_translate Variable)
  cmake_parse_arguments(PARSE_ARGV 1 Given "" "" OPTIONS)
  set(Outputs)
  foreach(File IN LISTS Given_UNPARSED_ARGUMENTS)
    get_filename_component(Input "${File}" ABSOLUTE)
    string(MAKE_C_IDENTIFIER "${File}" Name)
    set(Output "${CMAKE_CURRENT_BINARY_DIR}/${Name}.cu")
    add_custom_command(OUTPUT "${Output}" DEPENDS "${Input}" IMPLICIT_DEPENDS CXX "${Input}" VERBATIM
                       COMMAND acc2cuda::translator "${Input}" --line-directives -o "${Output}" ${Given_OPTIONS})
    list(APPEND Outputs "${Output}")
  endforeach()
  set(${Variable} ${Outputs} PARENT_SCOPE)
endfunction()
