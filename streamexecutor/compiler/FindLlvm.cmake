# Makes the target se_llvm from Clang, LLD, LLVM and SLEEF, or sets `reason` to what is missing.
# LLVM's own CMake packages are not used: Debian's fail unless every one of its tools is installed.
find_program(SE_LLVM_CONFIG NAMES llvm-config-19 llvm-config-20 llvm-config-21 llvm-config
  DOC "llvm-config of LLVM 19 or later")
if(NOT SE_LLVM_CONFIG)
  set(reason "there is no llvm-config")
  return()
endif()

function(se_ask_llvm variable)
  execute_process(COMMAND "${SE_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE answer
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
se_ask_llvm(version --version)
se_ask_llvm(headers --includedir)
se_ask_llvm(folder --libdir)
string(REGEX MATCH "^[0-9]+" major "${version}")
set(SE_CLANG_HEADERS "${folder}/clang/${major}/include")
find_library(SE_SLEEF sleef)

if(major LESS 19)
  set(reason "${SE_LLVM_CONFIG} is that of LLVM ${version}")
  unset(SE_LLVM_CONFIG CACHE)
  return()
endif()
set(libraries "${folder}/liblldELF.a" "${folder}/liblldCommon.a")
if(SE_STATIC_COMPILER)
  foreach(part CodeGen Frontend Driver Serialization Parse Sema APINotes Analysis ASTMatchers Edit
      AST Lex Basic Support)
    list(APPEND libraries "${folder}/libclang${part}.a")
  endforeach()
else()
  list(APPEND libraries "${folder}/libclang-cpp.so")
endif()
foreach(file IN LISTS libraries ITEMS "${headers}/clang/AST/Decl.h" "${SE_CLANG_HEADERS}/stddef.h"
    "${SE_SLEEF}")
  if(NOT EXISTS "${file}")
    set(reason "${file} is missing")
    return()
  endif()
endforeach()

if(SE_STATIC_COMPILER)
  se_ask_llvm(llvm --link-static --libnames all-targets coverage frontenddriver frontendhlsl
    frontendopenmp lto option passes windowsdriver)
else()
  se_ask_llvm(llvm --link-shared --libnames)
endif()
separate_arguments(llvm)
list(FILTER llvm EXCLUDE REGEX Polly)
list(TRANSFORM llvm PREPEND "${folder}/")

add_library(se_llvm INTERFACE)
target_include_directories(se_llvm SYSTEM INTERFACE "${headers}")
# SLEEF is only looked up by name, so the linker would drop it.
target_link_libraries(se_llvm INTERFACE ${libraries} ${llvm} z zstd
  -Wl,--push-state,--no-as-needed "${SE_SLEEF}" m gcc_s -Wl,--pop-state)
if(SE_STATIC_COMPILER)
  # Debian's LLVM expects Polly to be linked in, but has no archive of it. Nothing here calls it.
  target_link_options(se_llvm INTERFACE LINKER:--defsym=_Z18getPollyPluginInfov=0
    LINKER:--gc-sections)
endif()
