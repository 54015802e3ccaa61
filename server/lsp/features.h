#pragma once

#include "analysis/base/editor_answers.h"
#include "analysis/fortran/ide/query.h"
#include "server/lsp/handlers.h"

// What the handlers of the editor features share.
namespace gpuls::lsp {

/// For a place in a Fortran file, which need not be open; `work` replies. Other files get null.
void withQuery(Session& session, const std::string& uri, protocol::Position position, const Reply& reply,
               llvm::function_ref<void(const fortran::Query&)> work);
/// Replies with what `answer` makes of such a place.
void answerAt(Session& session, const std::string& uri, protocol::Position position, const Reply& reply,
              llvm::function_ref<Json(const fortran::Query&)> answer);

/// Built-in modules are given as copies on disk, and are left out if there can be none.
Json locationsJson(Session& session, llvm::ArrayRef<Location> places);
void replyWithPlaces(Session& session, llvm::ArrayRef<Location> places, const Reply& reply);
Json highlightsJson(Session& session, FileId file, llvm::ArrayRef<Highlight> highlights);
/// How often edits are made anew for files that change on disk meanwhile, and the error after that.
constexpr unsigned mostTriesAtEdits = 3;
protocol::RequestError filesKeepChanging();
/// Empty if the client cannot apply them. `DiskSync::stillFit` must follow before they are sent.
std::optional<protocol::WorkspaceEdit> workspaceEdit(Session& session, llvm::ArrayRef<TextEdit> edits);

} // namespace gpuls::lsp
