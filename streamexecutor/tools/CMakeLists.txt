se_add_program(se-info Info.cpp)
target_compile_definitions(se-info PRIVATE SE_VERSION="${PROJECT_VERSION}")
target_link_libraries(se-info PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
se_install_binary(se-info "${CMAKE_INSTALL_BINDIR}" COMPONENT runtime)
