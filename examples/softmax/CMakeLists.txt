se_add_example(softmax Softmax.cpp)
se_embed_text(softmax Softmax.cu)
