find_package(GTest REQUIRED)
file(GLOB Sources CONFIGURE_DEPENDS Runtime/*.cpp)
add_executable(RuntimeTests ${Sources})
target_link_libraries(RuntimeTests PRIVATE RuntimeSimulator GTest::gtest_main)
set_target_properties(RuntimeTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Runtime)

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
