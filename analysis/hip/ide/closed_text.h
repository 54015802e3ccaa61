#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/base/source_file.h"

namespace gpuls::hip {

/// A file's text, with each bracket that is left open closed where the layout suggests. After an open bracket, Clang
/// may pass over the rest of the file.
class ClosedText {
public:
  explicit ClosedText(const SourceFile& file);

  const std::string& text() const { return text_; }

  // These turn places in `text` into those of the file, and drop what lies in the insertions.
  void moveBack(std::vector<NamedItem>& outline) const;
  void moveBack(std::vector<SemanticToken>& tokens) const;
  void moveBack(std::vector<InlayHint>& hints) const;

private:
  uint32_t originalOf(uint32_t offset) const;
  Span originalOf(Span span) const { return {originalOf(span.begin), originalOf(span.end)}; }

  std::string text_;
  /// In `text`, in order.
  std::vector<Span> insertions_;
};

} // namespace gpuls::hip
