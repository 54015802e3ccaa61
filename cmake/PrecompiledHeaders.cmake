# Parsing library headers is most of a compile, so each target takes them from one of these sets.
set(support_headers
    <algorithm> <array> <atomic> <chrono> <deque> <functional> <map> <memory> <mutex> <optional> <set>
    <stop_token> <variant>
    <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h>
    <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/ADT/StringSet.h> <llvm/ADT/Twine.h>
    <llvm/Support/Allocator.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h>
    <llvm/Support/Path.h>)
set(json_headers ${support_headers} <nlohmann/json.hpp>)
set(clang_headers
    ${support_headers} <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
    <clang/AST/ParentMap.h> <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h>
    <clang/Lex/Preprocessor.h>)
set(ir_headers
    ${support_headers} <llvm/IR/DebugInfo.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h>
    <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
set(test_headers ${json_headers} <filesystem> <random> <catch2/catch.hpp>)

# A precompiled header holds its checkout's path, so ccache must not hash it, or no two clones would share an object.
# It hashes a stand-in, and the headers themselves, which Clang lists among each object's dependencies.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
       CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros)
  # CMake would also name the header's text, by a full path that ccache hashes as it is.
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
endif()

# gpuls_precompile(TARGET SET): SET is support, json, clang, ir or test. Only Clang lets the targets' macros differ.
function(gpuls_precompile target set)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    return()
  endif()
  set(owner ${set}_headers)
  if(NOT TARGET ${owner})
    file(CONFIGURE OUTPUT ${owner}.cpp CONTENT "")
    file(CONFIGURE OUTPUT CMakeFiles/${owner}.dir/cmake_pch.hxx.pch.sum CONTENT ${set})
    add_library(${owner} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${owner}.cpp)
    target_link_libraries(${owner} PRIVATE gpuls_options nlohmann_json::nlohmann_json)
    if(set STREQUAL "test")
      target_link_libraries(${owner} PRIVATE gpuls_test_options Catch2::Catch2)
    endif()
    target_precompile_headers(${owner} PRIVATE ${${set}_headers})
    set_target_properties(${owner} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endif()
  target_precompile_headers(${target} REUSE_FROM ${owner})
endfunction()
