add_compile_definitions(ACC2CUDA_VERSION="${PROJECT_VERSION}")

add_executable(acc2cuda acc2cuda/main.cpp)
target_link_libraries(acc2cuda PRIVATE Translator)

add_executable(acc2cuda-opt acc2cuda-opt/main.cpp)
target_link_libraries(acc2cuda-opt PRIVATE Optimiser Driver)

foreach(Language cc c++)
  add_executable(acc2cuda-${Language} acc2cuda-cc/main.cpp)
  target_link_libraries(acc2cuda-${Language} PRIVATE Driver)
  target_compile_definitions(acc2cuda-${Language} PRIVATE ACC2CUDA_IS_CXX=$<STREQUAL:${Language},c++>)
endforeach()

set(Programs acc2cuda acc2cuda-opt acc2cuda-cc acc2cuda-c++)
set_target_properties(${Programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${Programs} DESTINATION bin)

# One file, so that it can be copied to a machine that has only Python.
find_package(Python3 3.9 REQUIRED)
file(GLOB TunerSources CONFIGURE_DEPENDS acc2cuda-tune/*.py)
set(Tuner ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/acc2cuda-tune)
add_custom_command(OUTPUT ${Tuner} DEPENDS ${TunerSources} VERBATIM
                   COMMAND Python3::Interpreter -m zipapp ${CMAKE_CURRENT_SOURCE_DIR}/acc2cuda-tune
                           -p "/usr/bin/env python3" -o ${Tuner})
add_custom_target(TunerArchive ALL DEPENDS ${Tuner})
install(PROGRAMS ${Tuner} DESTINATION bin)

add_subdirectory(package)
