#pragma once

#include "analysis/fortran/ide/symbol_index.h"
#include "analysis/fortran/ide/use_index.h"
#include "server/lsp/checker.h"
#include "server/lsp/disk_sync.h"
#include "server/lsp/hip_indexer.h"
#include "server/lsp/indexer.h"

namespace gpuls::lsp {

/// What the handlers work on. It is used on the scheduler's session thread alone.
class Session {
public:
  Session(Client& client, Scheduler& scheduler);

  void changeFolders(llvm::ArrayRef<std::string> addedUris, llvm::ArrayRef<std::string> removedUris);
  /// Takes an object with the keys of `.gpuls.json`. After a mistake the last good settings stay.
  void setEditorSettings(const Json& settings);

  /// Makes the document's project known and watches what the document may include.
  void adopt(const Document& document);
  void apply(const DiskChanges& changes);
  fortran::UseIndex& usesOf(fortran::Workspace& workspace);

  Client& client;
  protocol::ClientCapabilities capabilities;
  Scheduler& scheduler;
  DiskWatcher watcher;
  Engine engine;
  Documents documents{engine};
  ViewCache views;
  Publisher publisher{engine, documents, views, client, capabilities.features};
  fortran::SymbolIndex symbols{engine.workspace()};
  Indexer indexer{*this};
  HipIndexer hipIndexer{*this};
  KernelBoard kernels;
  Checker checker;
  DiskSync disk{*this};

private:
  void refreshLenses();
  /// Gives the call that ends the showing.
  std::function<void()> showCompiling(FileId file);
  void settingsChanged();
  bool searchAndWatch(const Document& document);

  std::map<const fortran::Workspace*, fortran::UseIndex> uses_;
  bool isRefreshDue_ = false;
  std::vector<std::string> folders_;
  std::string editorSettings_ = "{}";
};

} // namespace gpuls::lsp
