#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/base/editor_answers.h"

// An editor's questions about the HIP file in focus.
namespace gpuls::backend {

struct HipEditorQuery {
  HipRequest request;
  uint32_t offset = 0;
};

/// What an answer is made from.
enum class AnswerBasis : uint8_t { TextBeforeCursor, Text, Trees };

/// A method of the worker that takes a `HipEditorQuery`.
struct HipEditorMethod {
  llvm::StringLiteral name;
  AnswerBasis basis;
};

template <typename Answer>
struct HipQuestion : HipEditorMethod {
  /// Defined for the answers below.
  static std::string encode(const Answer& answer, FileStore& files);
  static Answer decode(llvm::StringRef bytes, FileStore& files);
};

inline constexpr HipQuestion<Completions> hipCompletions{{"hip/completions", AnswerBasis::TextBeforeCursor}};
inline constexpr HipQuestion<SignatureHelp> hipSignatures{{"hip/signatures", AnswerBasis::Text}};
inline constexpr HipQuestion<std::vector<Fold>> hipFolds{{"hip/folds", AnswerBasis::Text}};
inline constexpr HipQuestion<std::vector<NamedItem>> hipOutline{{"hip/outline", AnswerBasis::Trees}};
inline constexpr HipQuestion<std::vector<SemanticToken>> hipTokens{{"hip/tokens", AnswerBasis::Trees}};
inline constexpr HipQuestion<std::vector<InlayHint>> hipInlayHints{{"hip/inlayHints", AnswerBasis::Trees}};

std::string encode(const HipEditorQuery& query);
HipEditorQuery decodeHipEditorQuery(llvm::StringRef bytes);

} // namespace gpuls::backend
