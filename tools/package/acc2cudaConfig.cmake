# find_package(acc2cuda) gives the target acc2cuda::runtime, and acc2cuda_translate.
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit)
find_dependency(Threads)
get_filename_component(acc2cuda_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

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
