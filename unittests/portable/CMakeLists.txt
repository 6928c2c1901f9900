include(../support/Tests.cmake)

se_add_test(se-portable-tests PER_DEVICE AlgorithmsTest.cpp CppTest.cpp HalfTest.cpp
  LanguageTest.cpp LibraryTest.cpp MathTest.cpp MeaningTest.cpp ProgramTest.cpp PtxTest.cpp
  SelfCheckingTest.cpp)
se_merge_tests(se-portable-tests)
target_link_libraries(se-portable-tests PRIVATE fmt::fmt)
se_embed_text(se-portable-tests kernels/Algorithms.cu kernels/Check.cuh kernels/Cpp.cu
  kernels/Flow.cu kernels/Half.cu kernels/Language.cu kernels/Meaning.cu kernels/Objects.cu
  kernels/Groups.cu kernels/Instructions.txt kernels/Intrinsics.cu kernels/Program.cu kernels/Ptx.cu)

se_add_test(se-toolkit-tests PER_DEVICE ToolkitTest.cpp)
target_link_libraries(se-toolkit-tests PRIVATE StreamExecutor::Kit)
se_embed_text(se-toolkit-tests kernels/Check.cuh kernels/Cub.cu kernels/Curand.cu
  kernels/Libcudacxx.cu)
