#include "analysis/fortran/ide/refactorings.h"
#include "analysis/fortran/ide/unused_names.h"
#include "analysis/project/settings/add_define.h"
#include "server/engine/file_writing.h"
#include "server/engine/fix_selection.h"
#include "server/lsp/features.h"

namespace gpuls::lsp {
namespace {

using protocol::CodeAction;
using protocol::ErrorCode;
using protocol::RequestError;

constexpr const char* quickFixKind = "quickfix";
constexpr const char* refactorKind = "refactor.rewrite";
constexpr const char* fixAllKind = "source.fixAll.gpuls";
constexpr const char* defineCommand = "gpuls.define";
constexpr const char* applyCommand = "gpuls.apply";

struct Offers {
  std::vector<CodeAction> actions;
  /// Of all of them, in the engine's terms.
  std::vector<TextEdit> edits;

  void add(CodeAction action, llvm::ArrayRef<TextEdit> itsEdits) {
    actions.push_back(std::move(action));
    llvm::append_range(edits, itsEdits);
  }
};

/// Asking for `source` also asks for `source.fixAll`.
bool isAskedFor(llvm::StringRef kind, const protocol::CodeActionParams& params) {
  return llvm::any_of(params.only,
                      [&](const std::string& only) { return kind == only || kind.starts_with(only + "."); });
}

void addQuickFixes(Session& session, const Diagnostic& finding, const protocol::CodeActionParams& params,
                   Offers& offers) {
  const protocol::Diagnostic shown = session.publisher.convert(finding);
  // Anywhere on the line will do: the cursor is seldom on the very name.
  if (shown.range.end.line < params.range.start.line || params.range.end.line < shown.range.start.line)
    return;
  for (const Fix& fix : finding.fixes) {
    CodeAction action{.title = fix.title,
                      .kind = quickFixKind,
                      .diagnostics = {shown},
                      .isPreferred = &fix == &finding.fixes.front(),
                      .edit = workspaceEdit(session, fix.edits)};
    if (!action.edit && !finding.missingDefine.empty())
      action.command = {fix.title, defineCommand, {params.uri, finding.missingDefine}};
    if (action.edit || action.command)
      offers.add(std::move(action), fix.edits);
  }
}

void addFixAll(Session& session, llvm::ArrayRef<Diagnostic> findings, size_t leastFixes, Offers& offers) {
  FixSelection selection;
  const size_t fixes = llvm::count_if(findings, [&](const Diagnostic& finding) {
    const Fix* fix = bestFix(finding, Safety::Safe);
    return fix && selection.add(*fix);
  });
  if (auto edit = fixes >= leastFixes ? workspaceEdit(session, selection.edits()) : std::nullopt)
    offers.add({.title = "Apply all safe fixes in this file", .kind = fixAllKind, .edit = std::move(edit)},
               selection.edits());
}

void addRefactorings(Session& session, FileId file, protocol::Position cursor, Offers& offers) {
  if (!session.documents.isFortran(file))
    return;
  fortran::Workspace& workspace = session.engine.workspaceOf(file);
  const auto analysis = workspace.analyse(file);
  if (!analysis)
    return;
  const auto view = session.views.of(analysis);
  for (const Fix& change : fortran::refactoringsAt({workspace, *view, session.documents.offsetOf(file, cursor)}))
    if (auto edit = workspaceEdit(session, change.edits))
      offers.add({.title = change.title, .kind = refactorKind, .edit = std::move(edit)}, change.edits);
}

void addRemovalsOfUnused(Session& session, FileId file, Span asked, const protocol::CodeActionParams& params,
                         Offers& offers) {
  const bool fades = session.capabilities.features.fadesText && session.documents.isFortran(file) &&
                     !session.documents.find(file)->isFragment;
  const auto analysis = fades ? session.engine.workspaceOf(file).analyse(file) : nullptr;
  if (!analysis)
    return;
  const std::vector<Diagnostic> hints = fortran::unusedNamesAt(*session.views.of(analysis), asked);
  for (const bool underCursor : {true, false})
    for (const Diagnostic& hint : hints)
      if (underCursor == hint.location.span.touches(asked.begin) &&
          !llvm::is_contained(analysis->settings.ignoredRules, hint.code))
        addQuickFixes(session, hint, params, offers);
}

Offers offersFor(Session& session, FileId file, const protocol::CodeActionParams& params) {
  std::vector<Diagnostic> findings = session.publisher.findingsIn(file);
  Offers offers;
  if (params.only.empty() || isAskedFor(quickFixKind, params)) {
    const Span asked{session.documents.offsetOf(file, params.range.start),
                     session.documents.offsetOf(file, params.range.end)};
    for (const bool underCursor : {true, false})
      for (const Diagnostic& finding : findings)
        if (underCursor == (finding.location.span.touches(asked.begin) || asked.contains(finding.location.span)))
          addQuickFixes(session, finding, params, offers);
    addRemovalsOfUnused(session, file, asked, params, offers);
  }
  // Unasked, it is worth its line in the menu only where it does more than one quick fix.
  if (isAskedFor(fixAllKind, params) || (params.only.empty() && !offers.actions.empty()))
    addFixAll(session, findings, params.only.empty() ? 2 : 1, offers);
  if (params.only.empty() || isAskedFor(refactorKind, params))
    addRefactorings(session, file, params.range.start, offers);
  return offers;
}

using ActionTaker = std::function<void(const std::vector<CodeAction>&)>;

/// Waits for the findings of that version of the file.
void withActions(Session& session, const Document& document, const protocol::CodeActionParams& params,
                 const Reply& reply, const ActionTaker& take, unsigned tries = 1) {
  session.checker.whenCurrent(document.file, [=, &session, file = document.file, version = document.version] {
    reply.attempt([&] {
      const Document* now = session.documents.find(file);
      if (!now || now->version != version)
        throw RequestError(ErrorCode::ContentModified, "the file changed before its findings were known");
      const Offers offers = offersFor(session, file, params);
      if (session.disk.stillFit(offers.edits))
        return take(offers.actions);
      if (tries == mostTriesAtEdits)
        throw filesKeepChanging();
      withActions(session, *now, params, reply, take, tries + 1);
    });
  });
}

/// A command names its action, which is made anew when it runs: the files may have changed by then.
Json asCommands(llvm::ArrayRef<CodeAction> actions, const protocol::CodeActionParams& params, int64_t version) {
  Json commands = Json::array();
  for (const CodeAction& action : actions) {
    const protocol::Command command = action.command.value_or(
        protocol::Command{action.title,
                          applyCommand,
                          {params.uri, std::to_string(version), Json(params.range).dump(), action.kind, action.title}});
    commands.push_back(command);
  }
  return commands;
}

void codeAction(Session& session, const protocol::CodeActionParams& params, const Reply& reply) {
  const Document* document = session.documents.find(params.uri);
  const protocol::ClientCapabilities& client = session.capabilities;
  if (!document || (!client.codeActionLiterals && !client.appliesEdits))
    return reply(Json::array());
  withActions(session, *document, params, reply, [=, &client, version = document->version](const auto& actions) {
    reply(client.codeActionLiterals ? Json(actions) : asCommands(actions, params, version));
  });
}

void applyAction(Session& session, const Document& document, llvm::ArrayRef<std::string> arguments,
                 const Reply& reply) {
  if (arguments[1] != std::to_string(document.version))
    throw RequestError(ErrorCode::ContentModified, "the file has changed since this was offered");
  const Json range = Json::parse(arguments[2], nullptr, /*allow_exceptions=*/false);
  withActions(session, document, {arguments[0], range.get<protocol::Range>(), {arguments[3]}}, reply,
              [&session, reply, title = arguments[4]](const std::vector<CodeAction>& actions) {
                const auto action = std::ranges::find(actions, title, &CodeAction::title);
                if (action == actions.end() || !action->edit)
                  throw RequestError(ErrorCode::RequestFailed, "this is no longer on offer");
                session.client.request("workspace/applyEdit", {{"label", title}, {"edit", *action->edit}},
                                       [](const Json&) {});
                reply(nullptr);
              });
}

/// For a client that cannot create `.gpuls.json` through an edit.
void define(Session& session, const Document& document, const std::string& macro) {
  FileStore& files = session.engine.files();
  const std::string path = session.engine.project().settingsPathOf(files.pathOf(document.file));
  const SourceFilePtr settings = textOrEmpty(files, files.idOf(path));
  const auto edit = addDefine(*settings, macro);
  if (!edit)
    throw RequestError(ErrorCode::RequestFailed, "'" + path + "' has a mistake that must be mended first");
  const std::string text = settings->text().str().insert(edit->location.span.begin, edit->text);
  if (llvm::Error error = replaceFile(path, settings->text(), text))
    throw RequestError(ErrorCode::RequestFailed, "cannot write '" + path + "': " + llvm::toString(std::move(error)));
  session.apply({.settings = true});
}

void executeCommand(Session& session, const protocol::ExecuteCommandParams& params, const Reply& reply) {
  const std::vector<std::string>& arguments = params.arguments;
  const Document* document = arguments.empty() ? nullptr : session.documents.find(arguments[0]);
  if (document && params.command == applyCommand && arguments.size() == 5)
    return applyAction(session, *document, arguments, reply);
  if (!document || params.command != defineCommand || arguments.size() != 2)
    throw RequestError(ErrorCode::InvalidParams, "the commands are gpuls.define, with an open file's URI and a macro, "
                                                 "and gpuls.apply, as a code action gives it");
  define(session, *document, arguments[1]);
  reply(nullptr);
}

} // namespace

void addCodeActions(Handlers& handlers) {
  handlers.capabilities["codeActionProvider"]["codeActionKinds"] =
      Json::array({quickFixKind, refactorKind, "source.fixAll", fixAllKind});
  handlers.capabilities["executeCommandProvider"]["commands"] = Json::array({defineCommand, applyCommand});
  handlers.addRequest("textDocument/codeAction", codeAction);
  handlers.addRequest("workspace/executeCommand", executeCommand);
}

} // namespace gpuls::lsp
