CXXFLAGS = -std=c++20 $(shell pkg-config --cflags streamexecutor)
LDLIBS = $(shell pkg-config --libs streamexecutor)
SE_COMPILE = $(shell pkg-config --variable=compiler streamexecutor)

shipped: Shipped.cpp grow.kernels.cpp
	$(CXX) $(CXXFLAGS) $^ $(LDLIBS) -o $@

grow.kernels.cpp: grow.cu
	$(SE_COMPILE) --embed $< -o $@ -MF $@.d -MP '--kernel=growFloats=grow<float>'
-include grow.kernels.cpp.d
