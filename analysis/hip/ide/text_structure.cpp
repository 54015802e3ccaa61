#include "analysis/hip/ide/text_structure.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Lexer.h>

#include <map>

namespace gpuls::hip {
namespace {

namespace tok = clang::tok;

struct RawToken {
  tok::TokenKind kind;
  Span span;
  bool startsLine;
};

std::vector<RawToken> tokensOf(llvm::StringRef text) {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.CUDA = language.LineComment = language.RawStringLiterals = true;
  clang::Lexer lexer(clang::SourceLocation(), language, text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(true);
  std::vector<RawToken> tokens;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const uint32_t end = lexer.getCurrentBufferOffset();
    tokens.push_back({token.getKind(), {end - token.getLength(), end}, token.isAtStartOfLine()});
  }
  return tokens;
}

class Folder {
public:
  explicit Folder(const SourceFile& file) : file_(file) {}

  std::vector<Fold> run() && {
    const std::vector<RawToken> tokens = tokensOf(file_.text());
    for (const auto [index, token] : llvm::enumerate(tokens)) {
      const uint32_t line = file_.lineOf(token.span.begin);
      if (token.kind == tok::comment && token.startsLine)
        addToRun(Fold::Kind::Comment, line, file_.lineOf(token.span.end));
      else if (token.kind == tok::hash && token.startsLine && index + 1 < tokens.size())
        addDirective(file_.text(tokens[index + 1].span), line);
      else if (token.kind == tok::l_brace)
        braces_.push_back(line);
      else if (token.kind == tok::r_brace && !braces_.empty())
        addUpTo(line, braces_.pop_back_val(), Fold::Kind::Code);
    }
    const auto all = llvm::make_second_range(byFirstLine_);
    return {all.begin(), all.end()};
  }

private:
  using Lines = llvm::SmallVector<uint32_t>;
  struct Branch {
    uint32_t line;
    /// Those open at the `#if`, from which each of its branches starts.
    Lines braces;
  };

  void addDirective(llvm::StringRef name, uint32_t line) {
    if (name == "include") {
      addToRun(Fold::Kind::Imports, line, line);
    } else if (name.starts_with("if")) {
      branches_.push_back({line, braces_});
    } else if (name.starts_with("el") && !branches_.empty()) {
      addUpTo(line, std::exchange(branches_.back().line, line), Fold::Kind::Region);
      braces_ = branches_.back().braces;
    } else if (name == "endif" && !branches_.empty()) {
      addUpTo(line, branches_.pop_back_val().line, Fold::Kind::Region);
    }
  }

  /// Neighbouring lines of one kind fold together.
  void addToRun(Fold::Kind kind, uint32_t first, uint32_t last) {
    run_ = {run_.kind == kind && run_.lastLine + 1 == first ? run_.firstLine : first, last, kind};
    addUpTo(last + 1, run_.firstLine, kind);
  }

  /// The line that closes it stays in sight. Of several that start on one line, the last and outermost counts.
  void addUpTo(uint32_t closing, uint32_t first, Fold::Kind kind) {
    if (first + 1 < closing)
      byFirstLine_[first] = {first, closing - 1, kind};
  }

  const SourceFile& file_;
  Lines braces_;
  llvm::SmallVector<Branch> branches_;
  Fold run_;
  std::map<uint32_t, Fold> byFirstLine_;
};

struct Bracket {
  tok::TokenKind kind;
  /// The name before it, if any.
  llvm::StringRef callee;
  size_t commas = 0;
};

/// Within the offset's statement, the outermost first.
llvm::SmallVector<Bracket> bracketsOpenAt(const SourceFile& file, uint32_t offset) {
  llvm::SmallVector<Bracket> open;
  llvm::StringRef name;
  for (const RawToken& token : tokensOf(file.text())) {
    if (token.span.end > offset)
      break;
    switch (token.kind) {
    case tok::l_paren:
    case tok::l_square:
    case tok::l_brace:
    case tok::lesslessless: open.push_back({token.kind, name}); break;
    case tok::r_paren:
    case tok::r_square:
    case tok::r_brace: open.truncate(std::max<size_t>(open.size(), 1) - 1); break;
    case tok::greatergreatergreater:
      if (!open.empty() && open.back().kind == tok::lesslessless)
        open.pop_back();
      break;
    case tok::comma:
      if (!open.empty())
        ++open.back().commas;
      break;
    case tok::semi: open.clear(); break;
    default: break;
    }
    name = token.kind == tok::raw_identifier ? file.text(token.span) : "";
  }
  return open;
}

} // namespace

std::vector<Fold> folds(const SourceFile& file) { return Folder(file).run(); }

OpenCall callAt(const SourceFile& file, uint32_t offset) {
  llvm::SmallVector<Bracket> open = bracketsOpenAt(file, offset);
  // A subscript, or parentheses that only group, are part of the operand.
  while (!open.empty() && (open.back().kind == tok::l_square ||
                           (open.back().kind == tok::l_paren && open.back().callee.empty() && open.back().commas == 0)))
    open.pop_back();
  if (open.empty() || open.back().kind == tok::l_brace)
    return {};
  return {open.back().kind == tok::lesslessless ? OpenCall::chevrons : open.back().callee, open.back().commas};
}

Span wordBefore(const SourceFile& file, uint32_t offset) {
  Span word{offset, offset};
  while (word.begin > 0 && clang::isAsciiIdentifierContinue(file.text()[word.begin - 1]))
    --word.begin;
  return word;
}

} // namespace gpuls::hip
