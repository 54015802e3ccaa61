#pragma once

#include "server/engine/index/lookup.h"
#include "server/lsp/hip_requests.h"

// Requests that the index of C, C++ and HIP files answers. Each is answered when the files that it needs are read.
namespace gpuls::lsp {

/// Replies with what `answer` gives once its lookup need not wait, and tells the user if that may be partial.
void replyFromIndex(Session& session, const Reply& reply, std::function<Json(indexing::Lookup&)> answer);

/// The same for a place. False, with no reply, if the file is not C, C++ or HIP. Beside clangd the answer is null.
bool answerFromIndex(Session& session, const protocol::TextDocumentPositionParams& params, const Reply& reply,
                     std::function<Json(indexing::Lookup&, Location cursor)> answer);

// Each is false, with no reply, if the file is not C, C++ or HIP.
/// Also false beside clangd, where only the places in Fortran are wanted.
bool findReferencesInIndex(HipRequest request, Session& session, const protocol::TextDocumentPositionParams& params,
                           const Reply& reply);
bool prepareRenameInIndex(Session& session, const protocol::TextDocumentPositionParams& params, const Reply& reply);
bool renameInIndex(Session& session, const protocol::RenameParams& params, const Reply& reply);

void switchSourceHeader(Session& session, const Json& params, const Reply& reply);

} // namespace gpuls::lsp
