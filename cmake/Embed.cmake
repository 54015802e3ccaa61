# gpuls_embed(TARGET FUNCTION FILE... [BASE FOLDER]): builds the files into TARGET, which declares and calls
# `llvm::ArrayRef<gpuls::EmbeddedFile> gpuls::FUNCTION()`. Each has its own name, or its path from BASE.
function(gpuls_embed target function)
  cmake_parse_arguments(PARSE_ARGV 2 embed "" BASE "")
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  list(JOIN embed_UNPARSED_ARGUMENTS "|" files)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DFILES=${files} -DBASE=${embed_BASE}
            -P ${PROJECT_SOURCE_DIR}/cmake/WriteEmbedded.cmake
    DEPENDS ${embed_UNPARSED_ARGUMENTS} ${PROJECT_SOURCE_DIR}/cmake/WriteEmbedded.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
