#include "server/check/report.h"

#include "analysis/project/files/paths.h"
#include "server/engine/engine.h"

#include <llvm/Support/Unicode.h>

namespace gpuls {

std::string Places::nameOf(FileId file) const {
  const std::string& path = files_.pathOf(file);
  return path.starts_with(FileStore::builtinFolder) ? path.substr(1) : pathBelow(folder_, path).str();
}

const SourceFilePtr& Places::read(FileId file) {
  SourceFilePtr& text = texts_[file];
  if (!text)
    text = textOrEmpty(files_, file);
  return text;
}

Place Places::of(Location location) {
  const SourceFilePtr& text = read(location.file);
  const TextPosition begin = positions_.positionOf(text, location.span.begin);
  const TextPosition end = positions_.positionOf(text, location.span.end);
  return {nameOf(location.file), begin.line + 1, begin.column + 1, end.line + 1, end.column + 1};
}

llvm::StringRef nameOf(Severity severity) {
  switch (severity) {
  case Severity::Error: return "error";
  case Severity::Warning: return "warning";
  case Severity::Note: return "note";
  }
  llvm_unreachable("all severities are listed");
}

std::string printable(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    const llvm::StringRef character = text.take_front(characterSize(text));
    if (character == "\t" || character == "\n")
      result += ' ';
    else
      result += llvm::sys::unicode::columnWidthUTF8(character) < 0 ? "\uFFFD" : character;
    text = text.drop_front(character.size());
  }
  return result;
}

} // namespace gpuls
