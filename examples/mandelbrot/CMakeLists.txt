se_add_example(mandelbrot Mandelbrot.cpp)
se_embed_text(mandelbrot Mandelbrot.cu)
