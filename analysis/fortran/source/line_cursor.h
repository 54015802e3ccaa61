#pragma once

#include "analysis/base/source_file.h"

namespace gpuls::fortran {

/// Walks the physical lines of a file without building its table of lines.
class LineCursor {
public:
  explicit LineCursor(const SourceFile& file)
      : text_(file.text()), offset_(file.contentBegin()), hasLoneReturns_(hasLoneReturn(text_)) {}

  bool atEnd() const { return offset_ >= text_.size(); }
  /// Where the next line begins.
  uint32_t offset() const { return offset_; }
  void moveTo(uint32_t offset) { offset_ = offset; }
  /// All that follows, if each of its lines ends in LF or CRLF. Else nothing.
  llvm::StringRef restInLfLines() const { return hasLoneReturns_ ? "" : text_.substr(offset_); }

  /// The next line, without its line end.
  Span take() {
    const Span line{offset_, lineEnd()};
    offset_ = std::min<size_t>(line.end + (text_.substr(line.end).starts_with("\r\n") ? 2 : 1), text_.size());
    return line;
  }

private:
  static bool hasLoneReturn(llvm::StringRef text) {
    for (size_t at = text.find('\r'); at != llvm::StringRef::npos; at = text.find('\r', at + 1))
      if (!text.substr(at).starts_with("\r\n"))
        return true;
    return false;
  }

  uint32_t lineEnd() const {
    if (!hasLoneReturns_) {
      const size_t end = std::min(text_.find('\n', offset_), text_.size());
      return end > offset_ && text_[end - 1] == '\r' ? end - 1 : end;
    }
    return std::find_if(text_.begin() + offset_, text_.end(), [](char c) { return c == '\n' || c == '\r'; }) -
           text_.begin();
  }

  llvm::StringRef text_;
  uint32_t offset_;
  bool hasLoneReturns_;
};

} // namespace gpuls::fortran
