#include "analysis/hip/ide/header_names.h"

#include "analysis/hip/ide/raw_tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::hip {
namespace {

using llvm::StringRef;

bool isInCapitals(StringRef word) { return llvm::none_of(word, llvm::isLower); }

class HeaderScan {
public:
  explicit HeaderScan(StringRef text) : text_(text) {}

  std::vector<HeaderName> run() && {
    const std::vector<RawToken> tokens = rawTokensOf(text_);
    bool isInDirective = false;
    for (const auto [index, token] : llvm::enumerate(tokens)) {
      isInDirective = token.startsLine ? token.kind == tok::hash : isInDirective;
      if (!isInDirective && token.kind != tok::comment)
        read(token);
      // One with no value is a guard or a switch.
      else if (isInDirective && index > 1 && tokens[index - 2].startsLine && textOf(tokens[index - 1]) == "define" &&
               index + 1 < tokens.size() && !tokens[index + 1].startsLine)
        names_.push_back({textOf(token), EntityKind::Macro});
    }
    return std::move(names_);
  }

private:
  StringRef textOf(const RawToken& token) const { return text_.slice(token.span.begin, token.span.end); }
  bool headHas(StringRef word) const { return llvm::is_contained(head_, word); }
  /// The word so many places from the end of the head.
  StringRef fromEnd(size_t count) const { return count < head_.size() ? head_[head_.size() - 1 - count] : ""; }

  void read(const RawToken& token) {
    const bool opens = token.kind == tok::l_brace || token.kind == tok::l_paren;
    if (depth_ > 0) {
      depth_ += opens ? 1 : token.kind == tok::r_brace || token.kind == tok::r_paren ? -1 : 0;
      if (depth_ == 0 && token.kind == tok::r_brace && !headHas("typedef"))
        head_.clear();
      return;
    }
    addNameBefore(token.kind);
    // What is inside `extern "C" {` and a namespace with no name is at file scope too.
    const bool isTransparent = token.kind == tok::l_brace && (fromEnd(0) == "\"C\"" || fromEnd(0) == "namespace");
    if (isTransparent || token.kind == tok::semi || token.kind == tok::r_brace) {
      head_.clear();
      return;
    }
    depth_ += opens ? 1 : 0;
    head_.push_back(textOf(token));
  }

  void addNameBefore(tok::TokenKind next) {
    const StringRef name = fromEnd(0);
    const StringRef previous = fromEnd(1);
    if (name.empty() || previous.empty() || previous == "::" || !(llvm::isAlpha(name.front()) || name.front() == '_'))
      return;
    if (next == tok::l_brace && previous == "namespace")
      names_.push_back({name, EntityKind::Module});
    else if (((next == tok::l_brace || next == tok::colon) &&
              llvm::is_contained({"struct", "class", "union", "enum"}, previous)) ||
             (next == tok::equal && previous == "using") || (next == tok::semi && headHas("typedef")))
      names_.push_back({name, EntityKind::Type});
    else if (next == tok::equal && (headHas("constexpr") || headHas("const")) && !headHas("template"))
      names_.push_back({name, EntityKind::Constant});
    else if (next == tok::l_paren && !isInCapitals(name) && !name.ends_with("__") && !headHas("=") &&
             !headHas("typedef") && !headHas("operator") && !headHas(":") && previous != "(")
      names_.push_back({name, headHas("__global__") ? EntityKind::Kernel : EntityKind::Function, !mayRunOnDevice()});
  }

  bool mayRunOnDevice() const {
    return headHas("__device__") || headHas("constexpr") || llvm::any_of(head_, [](StringRef word) {
             return isInCapitals(word) && (word.contains("DEVICE") || word.contains("INLINE") || word == "HD");
           });
  }

  StringRef text_;
  /// The tokens of the declaration so far, outside brackets.
  std::vector<StringRef> head_;
  int depth_ = 0;
  std::vector<HeaderName> names_;
};

} // namespace

std::vector<HeaderName> namesDeclaredIn(StringRef text) { return HeaderScan(text).run(); }

} // namespace gpuls::hip
