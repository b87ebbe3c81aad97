find_package(GTest REQUIRED)
file(GLOB Sources CONFIGURE_DEPENDS Runtime/*.cpp)
add_executable(RuntimeTests ${Sources})
target_link_libraries(RuntimeTests PRIVATE RuntimeSimulator GTest::gtest_main)
target_compile_definitions(RuntimeTests PRIVATE __ACC2CUDA__=${VersionNumber})
set_target_properties(RuntimeTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Runtime)

file(GLOB Sources CONFIGURE_DEPENDS Unit/*.cpp)
add_executable(OptimiserTests ${Sources})
target_link_libraries(OptimiserTests PRIVATE Optimiser GTest::gtest_main)
set_target_properties(OptimiserTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Unit)

# For the linters. Its test builds it against an install.
add_library(ExamplePlugin OBJECT ../docs/examples/plugin/Flatten.cpp)
target_link_libraries(ExamplePlugin PRIVATE Optimiser)

# Without libFuzzer they are only compiled, for the linters.
foreach(Fuzzer DirectiveFuzzer IrFuzzer ScheduleFuzzer)
  if(ACC2CUDA_SANITIZE MATCHES fuzzer-no-link)
    add_executable(${Fuzzer} Fuzz/${Fuzzer}.cpp)
    target_link_options(${Fuzzer} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${Fuzzer} OBJECT Fuzz/${Fuzzer}.cpp)
  endif()
  target_link_libraries(${Fuzzer} PRIVATE Translator)
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
