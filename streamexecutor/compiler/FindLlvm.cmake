# Makes the targets se_llvm_shared and se_llvm_static from Clang, LLD, LLVM and SLEEF, and se_llvm
# for the one that SE_STATIC_COMPILER chooses. Or else it sets `reason` to what is missing.
# LLVM's own CMake packages are not used: Debian's fail unless every one of its tools is installed.
find_program(SE_LLVM_CONFIG NAMES llvm-config-19 llvm-config-20 llvm-config-21 llvm-config
  DOC "llvm-config of LLVM 19 or later")
if(NOT SE_LLVM_CONFIG)
  set(reason "there is no llvm-config")
  return()
endif()

function(se_ask_llvm variable)
  execute_process(COMMAND "${SE_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE answer
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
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

set(lld "${folder}/liblldELF.a" "${folder}/liblldCommon.a")
set(clang_shared "${folder}/libclang-cpp.so")
set(clang_static CodeGen Frontend Driver Serialization Parse Sema APINotes Analysis ASTMatchers Edit
  AST Lex Basic Support)
list(TRANSFORM clang_static REPLACE ".+" "${folder}/libclang\\0.a")
set(chosen shared)
if(SE_STATIC_COMPILER)
  set(chosen static)
endif()
foreach(file IN LISTS lld clang_${chosen}
    ITEMS "${headers}/clang/AST/Decl.h" "${SE_CLANG_HEADERS}/stddef.h")
  if(NOT EXISTS "${file}")
    set(reason "${file} is missing")
    return()
  endif()
endforeach()
if(NOT SE_SLEEF)
  set(reason "there is no SLEEF")
  return()
endif()

foreach(kind shared static)
  se_ask_llvm(llvm --link-${kind} --libnames all-targets coverage frontenddriver frontendhlsl
    frontendopenmp lto option passes windowsdriver)
  separate_arguments(llvm)
  list(FILTER llvm EXCLUDE REGEX Polly)
  list(TRANSFORM llvm PREPEND "${folder}/")
  add_library(se_llvm_${kind} INTERFACE)
  target_include_directories(se_llvm_${kind} SYSTEM INTERFACE "${headers}")
  # SLEEF is only looked up by name, so the linker would drop it.
  target_link_libraries(se_llvm_${kind} INTERFACE ${lld} ${clang_${kind}} ${llvm} z zstd
    -Wl,--push-state,--no-as-needed "${SE_SLEEF}" m gcc_s -Wl,--pop-state)
endforeach()
# Debian's LLVM expects Polly to be linked in, but has no archive of it. Nothing here calls it.
target_link_options(se_llvm_static INTERFACE LINKER:--defsym=_Z18getPollyPluginInfov=0
  LINKER:--gc-sections)
# Relocating LLVM's tables would take a quarter of the time that a small kernel does.
target_link_options(se_llvm_static INTERFACE -no-pie)
set_target_properties(se_llvm_static PROPERTIES DEBIAN_PACKAGE llvm-${major}-dev)
add_library(se_llvm ALIAS se_llvm_${chosen})
