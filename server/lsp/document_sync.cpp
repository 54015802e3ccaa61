#include "server/lsp/handlers.h"

namespace gpuls::lsp {
namespace {

void didOpen(Session& session, const protocol::DidOpenTextDocumentParams& params) {
  if (session.documents.isBuiltin(params.uri))
    return;
  session.indexer.postpone();
  session.disk.catchUp();
  const Document& document = session.documents.open(params);
  session.adopt(document);
  session.checker.fileChanged(document.file);
  session.hipIndexer.fileChanged(document.file);
}

void didChange(Session& session, const protocol::DidChangeTextDocumentParams& params) {
  Document* document = session.documents.find(params.uri);
  if (!document)
    throw protocol::RequestError(protocol::ErrorCode::InvalidParams, "'" + params.uri + "' is not open");
  session.indexer.postpone();
  session.documents.change(*document, params);
  if (!params.contentChanges.empty() && params.contentChanges.back().range) {
    const uint32_t offset = session.documents.offsetOf(document->file, params.contentChanges.back().range->start);
    session.kernels.cursor = {document->file, {offset, offset}};
  }
  session.checker.fileChanged(document->file);
  session.hipIndexer.fileEdited(document->file);
}

void didClose(Session& session, const protocol::TextDocumentParams& params) {
  if (session.documents.isBuiltin(params.uri))
    return;
  const FileId file = session.documents.fileOf(params.uri);
  session.indexer.postpone();
  session.documents.close(file);
  session.checker.fileChanged(file);
  session.hipIndexer.fileChanged(file);
}

} // namespace

void addDocumentSync(Handlers& handlers) {
  constexpr int incremental = 2;
  handlers.capabilities["textDocumentSync"] = {{"openClose", true}, {"change", incremental}};
  handlers.addNotification("textDocument/didOpen", didOpen);
  handlers.addNotification("textDocument/didChange", didChange);
  handlers.addNotification("textDocument/didClose", didClose);
}

} // namespace gpuls::lsp
