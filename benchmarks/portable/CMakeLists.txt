se_add_benchmark(portable Portable.cpp)
se_embed_text(se-bench-portable Kernels.cu Kernels.cl)
