#pragma once

#include "analysis/backend/hip_editor_messages.h"
#include "server/lsp/session.h"

// Requests about a HIP file. Each returns at once, and is answered when the worker has replied.
namespace gpuls::lsp {

enum class HipRequest : uint8_t { Hover, Definition, Declaration, Uses, UsesAndDeclarations, Highlights };

/// Those of the symbol's places that the request is for.
std::vector<Location> placesOf(const backend::HipSymbol& symbol, HipRequest request);

/// References are for `findReferencesInIndex`; here they get only the places in Fortran.
/// False, with no reply, if the file is not HIP.
bool answerInHip(HipRequest request, Session& session, const protocol::TextDocumentPositionParams& params,
                 const Reply& reply);

/// False, with no reply, if the file is not HIP. `write` gets the encoded answer, or nothing if there is none. It is
/// called on the session's thread, unless an edit has outdated the answer.
bool askHipWorker(backend::HipEditorMethod method, Session& session, const std::string& uri,
                  protocol::Position position, const Reply& reply,
                  const std::function<Json(FileId, llvm::StringRef)>& write);

/// The same, for a `write` that takes the file and the answer.
template <typename Answer, typename Write>
bool answerInHip(backend::HipQuestion<Answer> question, Session& session, const std::string& uri,
                 protocol::Position position, const Reply& reply, const Write& write) {
  return askHipWorker(question, session, uri, position, reply, [=, &session](FileId file, llvm::StringRef bytes) {
    return write(file, bytes.empty() ? Answer() : question.decode(bytes, session.engine.files()));
  });
}

/// The value, or else the error as that of a request.
template <typename T>
T orFail(llvm::Expected<T> result) {
  if (!result)
    throw protocol::RequestError(protocol::ErrorCode::RequestFailed, llvm::toString(result.takeError()));
  return std::move(*result);
}

} // namespace gpuls::lsp
