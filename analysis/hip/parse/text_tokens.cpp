#include "analysis/hip/parse/text_tokens.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace gpuls::hip {
namespace {

using namespace clang;

void add(const Token& token, Preprocessor& preprocessor, llvm::StringSet<>& tokens) {
  if (const char* punctuator = tok::getPunctuatorSpelling(token.getKind()))
    tokens.insert(punctuator);
  if (!token.isOneOf(tok::raw_identifier, tok::identifier))
    return;
  const IdentifierInfo* name =
      token.is(tok::identifier) ? token.getIdentifierInfo() : preprocessor.getIdentifierInfo(token.getRawIdentifier());
  if (!tokens.insert(name->getName()).second)
    return;
  if (const MacroInfo* macro = preprocessor.getMacroInfo(name))
    for (const Token& part : macro->tokens())
      add(part, preprocessor, tokens);
}

} // namespace

llvm::StringSet<> tokensOf(const std::string& code, const Tree& tree) {
  Preprocessor& preprocessor = tree.compiler().getPreprocessor();
  Lexer lexer(SourceLocation(), preprocessor.getLangOpts(), code.data(), code.data(), code.data() + code.size());
  llvm::StringSet<> tokens;
  bool inDirective = false;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.isAtStartOfLine())
      inDirective = token.is(tok::hash);
    if (!inDirective)
      add(token, preprocessor, tokens);
  }
  return tokens;
}

llvm::StringRef textOfFile(FileId file, const Tree& tree) {
  const Places places = tree.places();
  const SourceManager& sources = places.sources();
  // A preamble's files are loaded as they are asked for, which changes the table.
  std::vector<FileEntryRef> entries;
  for (const auto& entry : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    if (places.fileOf(entry.first) == file)
      entries.push_back(entry.first);
  for (const FileEntryRef entry : entries)
    if (const SourceLocation start = sources.getLocForStartOfFile(sources.translateFile(entry)); places.isUsers(start))
      return places.fileText(start);
  return {};
}

std::vector<WrittenName> namesWrittenIn(const std::string& code, const Tree& tree) {
  Lexer lexer(SourceLocation(), tree.compiler().getLangOpts(), code.data(), code.data(), code.data() + code.size());
  std::vector<WrittenName> names;
  Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token))
    if (token.is(tok::raw_identifier))
      names.push_back({token.getRawIdentifier(), static_cast<uint32_t>(token.getRawIdentifier().data() - code.data())});
  return names;
}

} // namespace gpuls::hip
