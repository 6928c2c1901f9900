# consumer/ is a project of its own, which .ci/consumers builds against each form of the package.
# Here its program is built in this tree.
se_add_example(se-consumer consumer/Consumer.cpp)
se_embed_kernels(se-consumer consumer/scale.cu consumer/scale.cl OPTIONAL)
target_compile_definitions(se-consumer PRIVATE FACTOR=3 HAVE_NVCC=$<BOOL:${SE_NVCC}>)
