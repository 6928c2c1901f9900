# What the platforms share: reading source, probing signatures, packing code and sizing the host.
add_library(se_platform_common STATIC
  CodeBundle.cpp ConstantExpression.cpp FileStamp.cpp KernelFinder.cpp Lockstep.cpp
  Machine.cpp MacroExpander.cpp Preprocessor.cpp Probes.cpp Symbols.cpp Token.cpp Tokenizer.cpp)
se_configure_target(se_platform_common)
se_embed_text(se_platform_common device/Probe.cuh)
target_include_directories(se_platform_common PUBLIC "${PROJECT_SOURCE_DIR}/platforms")
target_link_libraries(se_platform_common PUBLIC StreamExecutor::Plugin PRIVATE fmt::fmt)
