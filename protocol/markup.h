#pragma once

#include "protocol/types.h"

namespace gpuls::protocol {

/// Builds what a hover shows. Whatever goes in stays text: it can make no link, image or HTML.
class Markup {
public:
  explicit Markup(MarkupKind kind) : kind_(kind) {}

  void addCode(llvm::StringRef language, llvm::StringRef code);
  /// What stands between single backticks is shown as code.
  void addParagraph(llvm::StringRef text);
  const std::string& text() const { return text_; }

private:
  void addBlock(llvm::StringRef block);

  MarkupKind kind_;
  std::string text_;
};

} // namespace gpuls::protocol
