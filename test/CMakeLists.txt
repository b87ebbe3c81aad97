find_package(GTest REQUIRED)
file(GLOB Sources CONFIGURE_DEPENDS Runtime/*.cpp)
add_executable(RuntimeTests ${Sources})
target_link_libraries(RuntimeTests PRIVATE RuntimeSimulator GTest::gtest_main)
set_target_properties(RuntimeTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Runtime)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
