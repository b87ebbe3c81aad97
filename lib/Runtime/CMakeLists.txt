# Headers come before their users: --standalone appends the files in this order.
set(Headers Error.h Events.h Device.h Queues.h PresentTable.h ManagedHeap.h Clause.h DataEnvironment.h DeviceSelection.h
            RegionScalars.h RegionState.h)
set(Sources Attachments.cpp Clause.cpp DataEnvironment.cpp DataRoutines.cpp DeviceRoutines.cpp DeviceSelection.cpp
            Error.cpp Events.cpp KeptData.cpp ManagedHeap.cpp PresentTable.cpp QueueRoutines.cpp Queues.cpp Region.cpp RegionLaunch.cpp RegionScalars.cpp
            UnifiedMemory.cpp)
add_library(RuntimeCore OBJECT ${Sources})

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
set(CudaFiles CudaStaging.h CudaBulkCopy.h CudaStaging.cpp CudaBulkCopy.cpp CudaBackend.cpp)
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
