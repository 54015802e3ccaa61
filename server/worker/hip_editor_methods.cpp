#include "analysis/backend/hip_editor_messages.h"
#include "analysis/hip/ide/closed_text.h"
#include "analysis/hip/ide/completion.h"
#include "analysis/hip/ide/folding.h"
#include "analysis/hip/ide/inlay_hints.h"
#include "analysis/hip/ide/outline.h"
#include "analysis/hip/ide/semantic_tokens.h"
#include "analysis/hip/ide/signature_help.h"
#include "server/worker/hip_documents.h"
#include "server/worker/method.h"

namespace gpuls::worker {
namespace {

/// A query, with the document and the text that it is about.
struct Asked : backend::HipEditorQuery {
  explicit Asked(llvm::StringRef payload)
      : HipEditorQuery(backend::decodeHipEditorQuery(payload)), document(HipDocuments::instance().of(request)),
        focus(HipDocuments::instance().files().idOf(request.focus), request.focus, request.overlays.at(request.focus)) {
  }

  auto views() const {
    return [this](llvm::function_ref<bool(hip::View&)> accepts) { document->tryViews(request, accepts); };
  }

  std::shared_ptr<hip::Document> document;
  SourceFile focus;
};

Completions completions(const Asked& asked) {
  return hip::complete(asked.views(), asked.request, asked.focus, asked.offset);
}

SignatureHelp signatures(const Asked& asked) {
  return hip::signatureHelp(asked.views(), asked.request, asked.focus, asked.offset);
}

std::vector<Fold> folds(const Asked& asked) { return hip::folds(asked.focus); }

/// What `Find` makes of the whole file, read with its open brackets closed.
template <auto Find>
auto ofWholeFile(const Asked& asked) {
  const hip::ClosedText closed(asked.focus);
  backend::HipRequest request = asked.request;
  request.overlays[request.focus] = closed.text();
  auto found = Find(asked.document->trees(request), asked.focus.id());
  closed.moveBack(found);
  return found;
}

template <const auto& Question, auto Answer>
Method answering() {
  return {Question.name, [](llvm::StringRef payload, const Cancellation& /*cancellation*/) {
            return Question.encode(Answer(Asked(payload)), HipDocuments::instance().files());
          }};
}

const Method methods[] = {answering<backend::hipCompletions, completions>(),
                          answering<backend::hipSignatures, signatures>(),
                          answering<backend::hipFolds, folds>(),
                          answering<backend::hipOutline, ofWholeFile<hip::outline>>(),
                          answering<backend::hipTokens, ofWholeFile<hip::semanticTokens>>(),
                          answering<backend::hipInlayHints, ofWholeFile<hip::inlayHints>>()};

} // namespace
} // namespace gpuls::worker
