add_runtime(RuntimeSimulator acc2cuda-sim Scheduler.cpp SimulatorBackend.cpp Streams.cpp)
target_link_libraries(RuntimeSimulator PUBLIC Boost::context)
