#include "analysis/hip/ide/raw_tokens.h"

#include <clang/Lex/Lexer.h>

namespace gpuls::hip {

std::vector<RawToken> rawTokensOf(llvm::StringRef text) {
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

} // namespace gpuls::hip
