#include "analysis/fortran/ide/folds.h"
#include "analysis/fortran/ide/inlay_hints.h"
#include "analysis/fortran/ide/selections.h"
#include "analysis/fortran/ide/semantic_tokens.h"
#include "server/lsp/features.h"
#include "server/lsp/hip_requests.h"

namespace gpuls::lsp {
namespace {

using fortran::Query;
using protocol::TextDocumentRangeParams;

constexpr std::array tokenTypes{"namespace", "type",     "function", "method", "variable",
                                "parameter", "property", "macro",    "label"};
/// In the order of `TokenTrait`.
constexpr std::array tokenModifiers{"declaration", "readonly", "defaultLibrary", "device", "managed",
                                    "constant",    "shared",   "pinned",         "kernel"};

size_t tokenTypeOf(EntityKind kind) {
  const auto index = [](llvm::StringRef type) -> size_t { return llvm::find(tokenTypes, type) - tokenTypes.begin(); };
  switch (kind) {
  case EntityKind::Module:
  case EntityKind::Program: return index("namespace");
  case EntityKind::Type: return index("type");
  case EntityKind::Interface:
  case EntityKind::Function:
  case EntityKind::Kernel: return index("function");
  case EntityKind::Method: return index("method");
  case EntityKind::Parameter: return index("parameter");
  case EntityKind::Field: return index("property");
  case EntityKind::Macro: return index("macro");
  case EntityKind::Label: return index("label");
  default: return index("variable");
  }
}

Span spanOf(Session& session, FileId file, const std::optional<protocol::Range>& range) {
  return range ? Span{session.documents.offsetOf(file, range->start), session.documents.offsetOf(file, range->end)}
               : Span{0, UINT32_MAX};
}

Json tokensJson(Session& session, Location within, llvm::ArrayRef<SemanticToken> tokens) {
  std::vector<size_t> data;
  protocol::Position previous;
  for (const SemanticToken& token : tokens) {
    if (token.span.end <= within.span.begin || within.span.end <= token.span.begin)
      continue;
    const auto [start, end] = session.documents.rangeOf({within.file, token.span});
    // A name may be continued on the next line, but a token may not.
    if (end.line != start.line)
      continue;
    data.insert(data.end(),
                {start.line - previous.line, start.character - (start.line == previous.line ? previous.character : 0),
                 end.character - start.character, tokenTypeOf(token.kind), token.traits});
    previous = start;
  }
  return {{"data", data}};
}

void semanticTokens(Session& session, const TextDocumentRangeParams& params, const Reply& reply) {
  const auto write = [&session, range = params.range](FileId file, llvm::ArrayRef<SemanticToken> tokens) {
    return tokensJson(session, {file, spanOf(session, file, range)}, tokens);
  };
  if (!answerInHip(backend::hipTokens, session, params.uri, {}, reply, write))
    answerAt(session, params.uri, {}, reply,
             [&](const Query& query) { return write(query.view.analysis.file, fortran::semanticTokens(query.view)); });
}

/// Fortran's hints read `name=value`, and those of C++ `name: value` and `name: type`.
Json hintJson(Session& session, FileId file, const InlayHint& hint) {
  constexpr int typeKind = 1;
  constexpr int parameterKind = 2;
  Json result = {{"position", session.documents.rangeOf({file, {hint.offset, hint.offset}}).start},
                 {"label", hint.label}};
  if (hint.namesArgument)
    result["kind"] = parameterKind;
  else if (hint.label.starts_with(':'))
    result["kind"] = typeKind;
  else
    result["paddingLeft"] = true;
  if (hint.label.ends_with(':'))
    result["paddingRight"] = true;
  return result;
}

void inlayHints(Session& session, const TextDocumentRangeParams& params, const Reply& reply) {
  const auto write = [&session, range = params.range](FileId file, llvm::ArrayRef<InlayHint> hints) {
    const Span within = spanOf(session, file, range);
    Json result = Json::array();
    for (const InlayHint& hint : hints)
      if (within.touches(hint.offset))
        result.push_back(hintJson(session, file, hint));
    return result;
  };
  if (!answerInHip(backend::hipInlayHints, session, params.uri, {}, reply, write))
    answerAt(session, params.uri, {}, reply, [&](const Query& query) {
      const FileId file = query.view.analysis.file;
      return write(file, fortran::inlayHints(query.view, spanOf(session, file, params.range)));
    });
}

Json foldsJson(Session& session, llvm::ArrayRef<Fold> folds) {
  constexpr const char* kinds[] = {nullptr, "comment", "imports", "region"};
  Json result = Json::array();
  for (const Fold& fold : folds.take_front(session.capabilities.features.mostFolds)) {
    result.push_back({{"startLine", fold.firstLine}, {"endLine", fold.lastLine}});
    if (const char* kind = kinds[static_cast<size_t>(fold.kind)])
      result.back()["kind"] = kind;
  }
  return result;
}

void foldingRanges(Session& session, const protocol::TextDocumentParams& params, const Reply& reply) {
  if (!answerInHip(backend::hipFolds, session, params.uri, {}, reply,
                   [&session](FileId, const auto& found) { return foldsJson(session, found); }))
    answerAt(session, params.uri, {}, reply,
             [&](const Query& query) { return foldsJson(session, fortran::folds(query.view)); });
}

Json selectionJson(Session& session, FileId file, llvm::ArrayRef<Span> chain) {
  // Some clients read JSON to a limited depth.
  constexpr size_t deepest = 64;
  Json selection;
  for (const Span span : llvm::reverse(chain.take_front(deepest))) {
    Json inner = {{"range", session.documents.rangeOf({file, span})}};
    if (!selection.is_null())
      inner["parent"] = std::move(selection);
    selection = std::move(inner);
  }
  return selection;
}

void selectionRanges(Session& session, const protocol::SelectionRangeParams& params, const Reply& reply) {
  answerAt(session, params.uri, {}, reply, [&](const Query& query) {
    const FileId file = query.view.analysis.file;
    Json result = Json::array();
    for (const protocol::Position position : params.positions)
      result.push_back(
          selectionJson(session, file, fortran::selectionsAt(query.view, session.documents.offsetOf(file, position))));
    return result;
  });
}

void pullDiagnostics(Session& session, const protocol::TextDocumentParams& params, const Reply& reply) {
  const FileId file = session.documents.fileOf(params.uri);
  const auto answer = [&session, file, reply] {
    reply.attempt([&] { reply({{"kind", "full"}, {"items", session.publisher.pull(file)}}); });
  };
  if (session.documents.find(file))
    session.checker.whenCurrent(file, answer);
  else
    answer();
}

} // namespace

void addAnnotations(Handlers& handlers) {
  for (const char* provider : {"inlayHintProvider", "foldingRangeProvider", "selectionRangeProvider"})
    handlers.capabilities[provider] = true;
  handlers.capabilities["semanticTokensProvider"] = {
      {"legend", {{"tokenTypes", tokenTypes}, {"tokenModifiers", tokenModifiers}}}, {"full", true}, {"range", true}};
  handlers.capabilities["diagnosticProvider"] = {{"interFileDependencies", true}, {"workspaceDiagnostics", false}};
  handlers.addRequest("textDocument/semanticTokens/full", semanticTokens);
  handlers.addRequest("textDocument/semanticTokens/range", semanticTokens);
  handlers.addRequest("textDocument/inlayHint", inlayHints);
  handlers.addRequest("textDocument/foldingRange", foldingRanges);
  handlers.addRequest("textDocument/selectionRange", selectionRanges);
  handlers.addRequest("textDocument/diagnostic", pullDiagnostics);
}

} // namespace gpuls::lsp
