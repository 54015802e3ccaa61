#include "analysis/hip/parse/places.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace gpuls::hip {

using namespace clang;

bool Places::isUsers(SourceLocation location) const {
  if (location.isInvalid())
    return false;
  location = sources_.getFileLoc(location);
  return !sources_.isInSystemHeader(location) && sources_.getFileEntryRefForID(sources_.getFileID(location));
}

FileId Places::fileOf(FileEntryRef entry) const {
  return entry.getName().starts_with(FileStore::builtinFolder) ? FileId::None : files_.idOf(entry.getName());
}

Location Places::fromFile(SourceLocation begin, SourceLocation end) const {
  const auto [file, offset] = sources_.getDecomposedLoc(begin);
  const auto [endFile, endOffset] = sources_.getDecomposedLoc(end);
  const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
  const FileId id = entry ? fileOf(*entry) : FileId::None;
  if (id == FileId::None)
    return {};
  const bool ordered = file == endFile && offset <= endOffset;
  return {id, {offset, ordered ? endOffset : offset + Lexer::MeasureTokenLength(begin, sources_, language_)}};
}

Location Places::of(CharSourceRange range) const {
  if (range.isInvalid())
    return {};
  if (const CharSourceRange exact = Lexer::makeFileCharRange(range, sources_, language_); exact.isValid())
    return fromFile(exact.getBegin(), exact.getEnd());
  const SourceLocation last = sources_.getFileLoc(range.getEnd());
  return fromFile(sources_.getFileLoc(range.getBegin()), Lexer::getLocForEndOfToken(last, 0, sources_, language_));
}

Location Places::editable(CharSourceRange range) const {
  const CharSourceRange exact = Lexer::makeFileCharRange(range, sources_, language_);
  return exact.isValid() && isUsers(exact.getBegin()) ? fromFile(exact.getBegin(), exact.getEnd()) : Location();
}

std::string Places::text(SourceRange tokens) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(tokens), sources_, language_).str();
}

std::vector<TextEdit> Places::replace(SourceRange tokens, const llvm::Twine& text) const {
  const Location place = editable(tokens);
  if (!place.valid())
    return {};
  return {{place, text.str()}};
}

unsigned Places::lineOf(SourceLocation location) const {
  return sources_.getSpellingLineNumber(sources_.getFileLoc(location));
}

llvm::StringRef Places::fileText(SourceLocation location) const {
  return sources_.getBufferData(sources_.getFileID(sources_.getFileLoc(location)));
}

std::string Places::lineBreakAt(SourceLocation location) const {
  const llvm::StringRef indent = Lexer::getIndentationForLine(sources_.getFileLoc(location), sources_);
  return (fileText(location).detectEOL() + indent).str();
}

std::vector<TextEdit> both(std::vector<TextEdit> first, const std::vector<TextEdit>& second) {
  if (first.empty() || second.empty())
    return {};
  llvm::append_range(first, second);
  return first;
}

} // namespace gpuls::hip
