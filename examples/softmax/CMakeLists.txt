se_add_example(softmax Softmax.cpp PLATFORMS host cuda)
se_embed_text(softmax Softmax.cu)
