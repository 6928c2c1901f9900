if(SE_HAVE_COMPILER)
  se_add_example(mandelbrot Mandelbrot.cpp)
  se_add_kernels(mandelbrot mandelbrot.cu BLOCKS 16,8)
endif()
