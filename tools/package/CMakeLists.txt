include(CMakePackageConfigHelpers)
write_basic_package_version_file(acc2cudaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES acc2cudaConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/acc2cudaConfigVersion.cmake
        DESTINATION lib/cmake/acc2cuda)
configure_file(acc2cuda.pc.in acc2cuda.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/acc2cuda.pc DESTINATION lib/pkgconfig)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiles C and C++ with OpenACC directives into CUDA")
set(CPACK_PACKAGE_CONTACT "The acc2cuda project")
# Under /usr its openacc.h could hide that of another compiler.
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/acc2cuda)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libclang-cpp22, libomp-22-dev, libisl23, libboost-context-dev, g++, python3")
set(CPACK_STRIP_FILES ON)
include(CPack)
