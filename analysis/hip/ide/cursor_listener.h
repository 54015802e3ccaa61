#pragma once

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
  static clang::CodeCompleteOptions withoutNames() {
    clang::CodeCompleteOptions options;
    options.IncludeGlobals = false;
    options.LoadExternal = false;
    return options;
  }

  /// The cursor is in an `#if` branch that this pass leaves out.
  static bool isSkipping(const clang::Sema& sema) {
    const clang::PreprocessorLexer* lexer = sema.getPreprocessor().getCurrentLexer();
    return lexer && lexer->isLexingRawMode();
  }

private:
  clang::CodeCompletionTUInfo strings_{std::make_shared<clang::GlobalCodeCompletionAllocator>()};
};

} // namespace gpuls::hip
