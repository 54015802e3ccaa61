#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/RawCommentList.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/CodeCompleteConsumer.h>
#include <clang/Sema/Sema.h>

namespace gpuls::hip {

/// Hears from Clang's parser when that reaches the cursor.
class CursorListener : public clang::CodeCompleteConsumer {
public:
  using CodeCompleteConsumer::CodeCompleteConsumer;

  clang::CodeCompletionAllocator& getAllocator() override { return strings_.getAllocator(); }
  clang::CodeCompletionTUInfo& getCodeCompletionTUInfo() override { return strings_; }

protected:
  /// The cursor is in an `#if` branch that this pass leaves out.
  static bool isSkipping(const clang::Sema& sema) {
    const clang::PreprocessorLexer* lexer = sema.getPreprocessor().getCurrentLexer();
    return lexer && lexer->isLexingRawMode();
  }

  static std::string commentOn(const clang::NamedDecl* declaration, const clang::ASTContext& ast) {
    const clang::RawComment* comment = declaration ? ast.getRawCommentForAnyRedecl(declaration) : nullptr;
    return comment ? comment->getFormattedText(ast.getSourceManager(), ast.getDiagnostics()) : "";
  }

private:
  clang::CodeCompletionTUInfo strings_{std::make_shared<clang::GlobalCodeCompletionAllocator>()};
};

} // namespace gpuls::hip
