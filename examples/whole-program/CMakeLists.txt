se_add_example(whole-program WholeProgram.cpp ARGUMENTS "${CMAKE_CURRENT_SOURCE_DIR}/histogram.cu")
