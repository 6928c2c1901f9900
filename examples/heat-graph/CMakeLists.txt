se_add_example(heat-graph heat-graph.cpp)
