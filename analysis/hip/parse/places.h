#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/file_store.h"

#include <clang/Basic/FileEntry.h>
#include <clang/Basic/SourceLocation.h>

namespace clang {
class LangOptions;
}

namespace gpuls::hip {

/// Turns Clang's locations into ours.
class Places {
public:
  Places(const clang::SourceManager& sources, const clang::LangOptions& language, FileStore& files)
      : sources_(sources), language_(language), files_(files) {}

  const clang::SourceManager& sources() const { return sources_; }

  /// It lies, or its macro is used, in a file that is no system header.
  bool isUsers(clang::SourceLocation location) const;

  /// Where a finding goes: what lies inside a macro's definition is shown where the macro is used.
  Location of(clang::CharSourceRange range) const;
  Location of(clang::SourceRange tokens) const { return of(clang::CharSourceRange::getTokenRange(tokens)); }

  /// What a fix may replace. Not valid unless the range is a stretch of a user's file.
  Location editable(clang::CharSourceRange range) const;
  Location editable(clang::SourceRange tokens) const { return editable(clang::CharSourceRange::getTokenRange(tokens)); }
  /// The text of `editable`.
  std::string text(clang::SourceRange tokens) const;
  /// No edit where the tokens cannot be edited.
  std::vector<TextEdit> replace(clang::SourceRange tokens, const llvm::Twine& text) const;

  /// None for a support header.
  FileId fileOf(clang::FileEntryRef entry) const;
  unsigned lineOf(clang::SourceLocation location) const;
  /// The whole file that `of` points into.
  llvm::StringRef fileText(clang::SourceLocation location) const;
  /// A line end, and the blanks that begin the location's line.
  std::string lineBreakAt(clang::SourceLocation location) const;

private:
  Location fromFile(clang::SourceLocation begin, clang::SourceLocation end) const;

  const clang::SourceManager& sources_;
  const clang::LangOptions& language_;
  FileStore& files_;
};

inline Location startOf(Location location) { return {location.file, {location.span.begin, location.span.begin}}; }
inline Location endOf(Location location) { return {location.file, {location.span.end, location.span.end}}; }

inline bool contains(Location outer, Location inner) {
  return outer.file == inner.file && outer.span.touches(inner.span.begin);
}

/// The edits of both, or none if either has none.
std::vector<TextEdit> both(std::vector<TextEdit> first, const std::vector<TextEdit>& second);

} // namespace gpuls::hip
