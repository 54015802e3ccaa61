#include "analysis/fortran/ide/completion.h"
#include "analysis/fortran/ide/signature_help.h"
#include "server/lsp/features.h"
#include "server/lsp/hip_requests.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

namespace gpuls::lsp {
namespace {

using fortran::Query;
using protocol::TextDocumentPositionParams;

/// Only kinds that every client knows.
protocol::CompletionItemKind itemKindOf(EntityKind kind) {
  using Kind = protocol::CompletionItemKind;
  switch (kind) {
  case EntityKind::Module:
  case EntityKind::Program: return Kind::Module;
  case EntityKind::Type: return Kind::Class;
  case EntityKind::Interface: return Kind::Interface;
  case EntityKind::Function:
  case EntityKind::Kernel: return Kind::Function;
  case EntityKind::Method: return Kind::Method;
  case EntityKind::Field: return Kind::Field;
  case EntityKind::Constant:
  case EntityKind::Macro: return Kind::Value;
  case EntityKind::Keyword: return Kind::Keyword;
  case EntityKind::Snippet: return Kind::Snippet;
  default: return Kind::Variable;
  }
}

/// A client without snippets still gets a kernel's chevrons.
std::string plainInsertion(const Completion& item) {
  return item.label + (llvm::StringRef(item.snippet).contains(">>>(") ? "<<<grid, block>>>" : "");
}

/// A comment may be in another encoding.
std::string validText(const std::string& text) { return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text); }

void writeEdit(llvm::json::OStream& out, const protocol::Range& range, const std::string& text) {
  out.attributeObject("range", [&] {
    for (const auto& [key, position] : {std::pair("start", range.start), std::pair("end", range.end)})
      out.attributeObject(key, [&] {
        out.attribute("line", position.line);
        out.attribute("character", position.character);
      });
  });
  out.attribute("newText", validText(text));
}

void writeItem(llvm::json::OStream& out, Session& session, const Completion& item, const protocol::Range& replaced) {
  constexpr int snippetFormat = 2;
  const bool isSnippet = !item.snippet.empty() && session.capabilities.features.snippets;
  out.attribute("label", validText(item.label));
  out.attribute("kind", static_cast<int>(itemKindOf(item.kind)));
  out.attribute("sortText", validText(llvm::utohexstr(item.rank, /*LowerCase=*/true, /*Width=*/2) +
                                      llvm::StringRef(item.label).lower()));
  out.attributeObject("textEdit", [&] { writeEdit(out, replaced, isSnippet ? item.snippet : plainInsertion(item)); });
  if (isSnippet)
    out.attribute("insertTextFormat", snippetFormat);
  if (!item.detail.empty())
    out.attribute("detail", validText(item.detail));
  if (!item.documentation.empty())
    out.attribute("documentation", validText(item.documentation));
  if (!item.furtherEdits.empty())
    out.attributeArray("additionalTextEdits", [&] {
      for (const TextEdit& edit : item.furtherEdits)
        out.object([&] { writeEdit(out, session.documents.rangeOf(edit.location), edit.text); });
    });
}

/// Streamed, since a JSON tree of the items would take as long as finding them.
std::string completionsText(Session& session, FileId file, Completions found) {
  std::ranges::sort(found.items, {},
                    [](const Completion& item) { return std::tie(item.rank, item.label, item.detail); });
  const protocol::Range replaced = session.documents.rangeOf({file, found.replaced});
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream.SetBuffered();
  llvm::json::OStream out(stream);
  out.object([&] {
    out.attribute("isIncomplete", found.incomplete);
    out.attributeArray("items", [&] {
      for (const Completion& item : found.items)
        if (item.kind != EntityKind::Snippet || session.capabilities.features.snippets)
          out.object([&] { writeItem(out, session, item, replaced); });
    });
  });
  out.flush();
  return text;
}

/// The protocol has one list of trigger characters for both languages, and each is one character long.
bool isFalseTrigger(Session& session, const protocol::CompletionParams& params) {
  if (params.triggerCharacter.empty())
    return false;
  const FileId file = session.documents.fileOf(params.uri);
  if (session.documents.isFortran(file))
    return params.triggerCharacter != "%";
  const SourceFilePtr text = textOrEmpty(session.engine.files(), file);
  const llvm::StringRef before = text->text().take_front(session.documents.offsetOf(file, params.position));
  static const llvm::Regex headerName("^[ \t]*#[ \t]*include[ \t]*[\"<]([^\">]*/)?$");
  return !headerName.match(before.substr(before.rfind('\n') + 1)) && !before.ends_with(".") &&
         !before.ends_with("->") && !before.ends_with("::");
}

void completion(Session& session, const protocol::CompletionParams& params, const Reply& reply) {
  if (isFalseTrigger(session, params))
    return reply(nullptr);
  if (!answerInHip(
          backend::hipCompletions, session, params.uri, params.position, reply,
          [&session](FileId file, const auto& found) { return Json::parse(completionsText(session, file, found)); }))
    withQuery(session, params.uri, params.position, reply, [&](const Query& query) {
      reply.withText(completionsText(session, query.view.analysis.file, fortran::complete(query, session.symbols)));
    });
}

Json signatureJson(Session& session, const Signature& signature) {
  Json result = {{"label", signature.label}, {"parameters", Json::array()}};
  if (!signature.documentation.empty())
    result["documentation"] = signature.documentation;
  if (session.capabilities.features.parameterPerSignature)
    result["activeParameter"] = signature.activeParameter;
  const auto columnOf = [&](uint32_t offset) {
    return countColumns(llvm::StringRef(signature.label).take_front(offset), session.documents.unit());
  };
  for (const auto& [span, documentation] : signature.parameters) {
    Json& parameter = result["parameters"].emplace_back();
    parameter["label"] = session.capabilities.features.parameterOffsets
                             ? Json::array({columnOf(span.begin), columnOf(span.end)})
                             : Json(signature.label.substr(span.begin, span.size()));
    if (!documentation.empty())
      parameter["documentation"] = documentation;
  }
  return result;
}

Json signatureHelpJson(Session& session, const SignatureHelp& help) {
  if (help.signatures.empty())
    return nullptr;
  Json result = {{"activeSignature", help.active}, {"activeParameter", help.signatures[help.active].activeParameter}};
  for (const Signature& signature : help.signatures)
    result["signatures"].push_back(signatureJson(session, signature));
  return result;
}

void signatureHelp(Session& session, const TextDocumentPositionParams& params, const Reply& reply) {
  if (!answerInHip(backend::hipSignatures, session, params.uri, params.position, reply,
                   [&session](FileId, const auto& found) { return signatureHelpJson(session, found); }))
    answerAt(session, params.uri, params.position, reply,
             [&](const Query& query) { return signatureHelpJson(session, fortran::signatureHelp(query)); });
}

} // namespace

void addTypingAids(Handlers& handlers) {
  handlers.capabilities["completionProvider"]["triggerCharacters"] = Json::array({"%", ".", ">", ":", "<", "\"", "/"});
  handlers.capabilities["signatureHelpProvider"] = {{"triggerCharacters", Json::array({"(", ",", "<"})},
                                                    {"retriggerCharacters", Json::array({"=", ")", ">"})}};
  handlers.addRequest("textDocument/completion", completion);
  handlers.addRequest("textDocument/signatureHelp", signatureHelp);
}

} // namespace gpuls::lsp
