string(REPLACE "|" ";" files "${FILES}")
set(entries "")
foreach(path IN LISTS files)
  if(BASE)
    file(RELATIVE_PATH name ${BASE} ${path})
  else()
    get_filename_component(name ${path} NAME)
  endif()
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"analysis/base/embedded_file.h\"
namespace gpuls {
llvm::ArrayRef<EmbeddedFile> ${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {\n${entries}  };
  return files;
}
}
")
