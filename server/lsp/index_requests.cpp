#include "server/lsp/index_requests.h"

#include "analysis/base/wording.h"
#include "server/engine/bridge/bridge.h"
#include "server/engine/index/navigation.h"
#include "server/engine/index/rename.h"
#include "server/lsp/bridge_navigation.h"
#include "server/lsp/features.h"

#include <llvm/Support/Path.h>

namespace gpuls::lsp {
namespace {

using indexing::Lookup;
using protocol::ErrorCode;
using protocol::RequestError;
using protocol::TextDocumentPositionParams;

/// A place as things stood when a request named it.
struct Cursor {
  Location place;
  SourceFilePtr text;
  bool isBesideClangd = false;
  /// Set in Fortran, on the label of a `bind(c)` procedure.
  std::optional<Bridge::Label> label;

  void requireUnchanged(Session& session) const {
    if (textOrEmpty(session.engine.files(), place.file)->text() != text->text())
      throw RequestError(ErrorCode::ContentModified, "the file has changed");
  }
};

bool isLeftToClangd(Session& session, FileId file) {
  const FileSettings settings = session.engine.project().settingsOf(session.engine.files().pathOf(file));
  return llvm::is_contained(settings.ignoredRules, "clang");
}

std::optional<Cursor> cursorAt(Session& session, const TextDocumentPositionParams& params) {
  const FileId file = session.documents.fileOf(params.uri);
  const Document* document = session.documents.find(file);
  const bool isC = indexing::isCText(session.engine.files().pathOf(file));
  if (document ? document->language == Language::Fortran || (!isC && document->language != Language::Hip) : !isC)
    return std::nullopt;
  const uint32_t offset = session.documents.offsetOf(file, params.position);
  return Cursor{{file, {offset, offset}}, textOrEmpty(session.engine.files(), file), isLeftToClangd(session, file)};
}

std::optional<Cursor> labelAt(Session& session, const TextDocumentPositionParams& params) {
  const FileId file = session.documents.fileOf(params.uri);
  const uint32_t offset = session.documents.offsetOf(file, params.position);
  const std::optional<Bridge::Label> label = session.checker.bridge().labelAt({file, {offset, offset}});
  if (!label)
    return std::nullopt;
  return Cursor{label->place, textOrEmpty(session.engine.files(), file), isLeftToClangd(session, label->hipFile),
                label};
}

/// A label is renamed with its C function, as if the cursor were there.
indexing::RenamePlan planRenameAt(const Cursor& cursor, llvm::StringRef newName, Lookup& lookup, Session& session) {
  const Location place =
      cursor.label ? indexing::findCFunction(lookup, cursor.label->name, cursor.label->hipFile).location : cursor.place;
  if (!place.valid())
    return {{.refusal = "no HIP file has a function with this label"}};
  return indexing::planRename(lookup, session.checker.bridge(), place, newName);
}

/// A file that cannot be read is named once. That indexing goes on is said with each answer.
void tellOfGaps(Session& session, Lookup& lookup) {
  size_t pending = 0;
  for (const FileId file : lookup.gaps())
    if (const std::string failure = lookup.index.failureOf(file); failure.empty())
      ++pending;
    else if (pending == 0 && file == *lookup.gaps().begin())
      session.publisher.showOnce(protocol::MessageType::Warning,
                                 "Answers may be partial, since '" +
                                     llvm::sys::path::filename(session.engine.files().pathOf(file)).str() +
                                     "' could not be indexed: " + failure);
  if (pending == 0)
    return;
  session.client.showMessage(protocol::MessageType::Info,
                             "This answer may be partial: the index still lacks " + counted(pending, "file") + ".");
}

void sendIfSound(Session& session, const Reply& reply, const std::vector<TextEdit>& edits,
                 llvm::ArrayRef<SourceFilePtr> editedTexts, uint64_t revision) {
  const auto hasChanged = [&](const SourceFilePtr& text) {
    return textOrEmpty(session.engine.files(), text->id())->text() != text->text();
  };
  session.disk.catchUpFully();
  if (session.hipIndexer.index().revision() != revision || llvm::any_of(editedTexts, hasChanged))
    throw RequestError(ErrorCode::ContentModified, "files have changed while the rename was being checked");
  const auto edit = workspaceEdit(session, edits);
  if (!edit)
    throw RequestError(ErrorCode::RequestFailed, "the name is in a file that cannot be changed");
  if (!session.disk.stillFit(edits))
    throw filesKeepChanging();
  reply(*edit);
}

void tryAndSend(Session& session, const Reply& reply, const std::shared_ptr<const indexing::RenamePlan>& plan) {
  std::vector<SourceFilePtr> editedTexts;
  for (const TextEdit& edit : plan->renaming.edits)
    if (editedTexts.empty() || editedTexts.back()->id() != edit.location.file)
      editedTexts.push_back(textOrEmpty(session.engine.files(), edit.location.file));
  const uint64_t revision = session.hipIndexer.index().revision();
  session.hipIndexer.runTrials(plan->trial->jobs(), reply, [=, &session](std::vector<indexing::UnitReading> readings) {
    indexing::ProjectIndex& index = session.hipIndexer.index();
    if (const std::string why = index.revision() == revision ? plan->trial->judge(index, std::move(readings)) : "";
        !why.empty())
      throw RequestError(ErrorCode::RequestFailed, why);
    sendIfSound(session, reply, plan->renaming.edits, editedTexts, revision);
  });
}

} // namespace

void replyFromIndex(Session& session, const Reply& reply, std::function<Json(Lookup&)> answer) {
  session.hipIndexer.whileWaiting(reply, [reply, answer = std::move(answer), &session](Lookup& lookup) {
    const Json result = answer(lookup);
    if (lookup.mustWait())
      return;
    tellOfGaps(session, lookup);
    reply(result);
  });
}

bool answerFromIndex(Session& session, const TextDocumentPositionParams& params, const Reply& reply,
                     std::function<Json(Lookup&, Location)> answer) {
  const std::optional<Cursor> cursor = cursorAt(session, params);
  if (cursor && cursor->isBesideClangd)
    reply(nullptr);
  else if (cursor)
    replyFromIndex(session, reply, [cursor, answer = std::move(answer), &session](Lookup& lookup) {
      cursor->requireUnchanged(session);
      return answer(lookup, cursor->place);
    });
  return cursor.has_value();
}

bool findReferencesInIndex(HipRequest request, Session& session, const TextDocumentPositionParams& params,
                           const Reply& reply) {
  if (const std::optional<Cursor> cursor = cursorAt(session, params); !cursor || cursor->isBesideClangd)
    return false;
  return answerFromIndex(session, params, reply, [request, &session](Lookup& lookup, Location cursor) -> Json {
    const backend::HipSymbol symbol = indexing::findPlaces(lookup, cursor);
    if (symbol.name.empty())
      return nullptr;
    std::vector<Location> places = placesOf(symbol, request);
    llvm::append_range(places, placesInFortran(symbol, request, session));
    return locationsJson(session, places);
  });
}

bool prepareRenameInIndex(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  if (const std::optional<Cursor> cursor = labelAt(session, params)) {
    reply(cursor->isBesideClangd ? Json() : Json(session.documents.rangeOf(cursor->place)));
    return true;
  }
  return answerFromIndex(session, params, reply, [&session](Lookup& lookup, Location cursor) {
    const indexing::RenameTarget target = indexing::prepareRename(lookup, cursor);
    if (!target.refusal.empty())
      throw RequestError(ErrorCode::RequestFailed, target.refusal);
    return target.place.valid() ? Json(session.documents.rangeOf(target.place)) : Json();
  });
}

bool renameInIndex(Session& session, const protocol::RenameParams& params, const Reply& reply) {
  std::optional<Cursor> cursor = cursorAt(session, params);
  if (!cursor)
    cursor = labelAt(session, params);
  if (cursor && cursor->isBesideClangd)
    reply(nullptr);
  else if (cursor)
    session.hipIndexer.whileWaiting(reply, [cursor, reply, newName = params.newName, &session](Lookup& lookup) {
      cursor->requireUnchanged(session);
      indexing::RenamePlan plan = planRenameAt(*cursor, newName, lookup, session);
      if (lookup.mustWait())
        return;
      if (!plan.renaming.refusal.empty())
        throw RequestError(ErrorCode::RequestFailed, plan.renaming.refusal);
      if (plan.trial)
        tryAndSend(session, reply, std::make_shared<const indexing::RenamePlan>(std::move(plan)));
      else
        reply(*workspaceEdit(session, {}));
    });
  return cursor.has_value();
}

void switchSourceHeader(Session& session, const Json& params, const Reply& reply) {
  // clangd, whose method this is, takes the document's identifier alone.
  const auto document =
      (params.contains("uri") ? Json{{"textDocument", params}} : params).get<protocol::TextDocumentParams>();
  const auto answer = [&session](Lookup& lookup, Location cursor) {
    const FileId other = indexing::findCounterpart(lookup, cursor.file);
    return other == FileId::None ? Json() : Json(session.documents.uriOf(other));
  };
  if (!answerFromIndex(session, {document.uri, {}}, reply, answer))
    reply(nullptr);
}

} // namespace gpuls::lsp
