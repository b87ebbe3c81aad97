# Headers come before their users: --standalone appends the files in this order.
set(Headers Error.h Settings.h Events.h Device.h PresentTable.h Profile/Wording.h Profile/Trace.h Profile/Records.h
            Profile/Recording.h Checks/Contents.h Checks/PageGuards.h Checks/MissingWaits.h Checks/StaleData.h Queues.h
            ManagedHeap.h Regions/Clause.h DataEnvironment.h HostMemory.h DeviceSelection.h Checks/Reach.h
            Checks/Comparison.h Checks/Digests.h Checks/RegionCheck.h Regions/RegionScalars.h Regions/RegionState.h
            Regions/KernelNeeds.h Regions/KernelOutput.h Modules.h CopyCrew.h)
file(GLOB_RECURSE Sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(FILTER Sources EXCLUDE REGEX "^(Cuda|HostBackend|ManagedRoutines)")
add_library(RuntimeCore OBJECT ${Sources})
# For NVTX, which has no library.
target_include_directories(RuntimeCore SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})

# A program links the core with exactly one backend. A process with several parts shares it.
function(add_runtime Target FileName)
  add_library(${Target}Backend OBJECT ${ARGN})
  add_library(${Target} STATIC $<TARGET_OBJECTS:RuntimeCore> $<TARGET_OBJECTS:${Target}Backend>)
  add_library(${Target}Shared SHARED $<TARGET_OBJECTS:RuntimeCore> $<TARGET_OBJECTS:${Target}Backend>)
  set_target_properties(${Target} PROPERTIES OUTPUT_NAME ${FileName}
                                             ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set_target_properties(${Target}Shared PROPERTIES OUTPUT_NAME ${FileName}-shared INSTALL_RPATH_USE_LINK_PATH ON
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  install(TARGETS ${Target} ${Target}Shared DESTINATION lib)
endfunction()

add_runtime(RuntimeHost acc2cuda-host HostBackend.cpp)
file(GLOB CudaSources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS Cuda/*.cpp)
set(CudaFiles CudaErrors.h CudaSelection.h CudaStaging.h CudaBulkCopy.h CudaStreams.h CudaSurplus.h CudaMemory.h
              CudaManaged.h CudaResources.h CudaReplay.h)
list(TRANSFORM CudaFiles PREPEND Cuda/)
list(APPEND CudaFiles ${CudaSources})
add_runtime(RuntimeCuda acc2cuda ${CudaFiles})
target_link_libraries(RuntimeCuda PUBLIC CUDA::cudart_static)
target_link_libraries(RuntimeCudaBackend PRIVATE CUDA::cudart_static)
target_link_libraries(RuntimeCudaShared PRIVATE CUDA::cudart)

add_library(RuntimeManaged STATIC ManagedRoutines.cpp)
set_target_properties(RuntimeManaged PROPERTIES OUTPUT_NAME acc2cuda-managed
                                                ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS RuntimeManaged DESTINATION lib)

set(Amalgam ${PROJECT_BINARY_DIR}/share/acc2cuda/runtime.cpp)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/acc2cuda)
add_custom_command(OUTPUT ${Amalgam}
                   COMMAND ${CMAKE_COMMAND} -E cat ${Headers} ${Sources} ${CudaFiles} > ${Amalgam}
                   DEPENDS ${Headers} ${Sources} ${CudaFiles}
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(RuntimeSource ALL DEPENDS ${Amalgam})
install(FILES ${Amalgam} DESTINATION share/acc2cuda)
