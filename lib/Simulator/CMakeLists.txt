add_runtime(RuntimeSimulator acc2cuda-sim Scheduler.cpp SimulatorBackend.cpp Streams.cpp Symbols.cpp)
foreach(Target RuntimeSimulator RuntimeSimulatorBackend RuntimeSimulatorShared)
  target_link_libraries(${Target} PUBLIC Boost::context)
endforeach()
