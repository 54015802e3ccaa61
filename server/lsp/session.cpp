#include "server/lsp/session.h"

#include "analysis/project/files/paths.h"
#include "protocol/uri.h"
#include "server/lsp/work_progress.h"

#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace gpuls::lsp {

using Interest = DiskWatcher::Interest;

Session::Session(Client& client, Scheduler& scheduler)
    : client(client), scheduler(scheduler),
      engine(Engine::defaultThreads(),
             {.settingsFolder = [this](llvm::StringRef folder) { watcher.watch(folder, Interest::SettingsOnly); },
              .sourceFolder = [this](llvm::StringRef folder) { watcher.watch(folder, Interest::AllFiles); }}),
      kernels(
          engine.files(), [this] { refreshLenses(); }, [this](FileId file) { return showCompiling(file); }),
      checker(engine, documents, publisher, kernels, scheduler) {}

void Session::changeFolders(llvm::ArrayRef<std::string> addedUris, llvm::ArrayRef<std::string> removedUris) {
  for (const std::string& uri : removedUris)
    if (const auto path = protocol::pathOfUri(uri))
      std::erase(folders_, resolvePath("/", *path));
  for (const std::string& uri : addedUris)
    if (const auto path = protocol::pathOfUri(uri))
      folders_.push_back(resolvePath("/", *path));
  engine.project().setWorkingFolders(folders_);
  settingsChanged();
}

void Session::setEditorSettings(const Json& settings) {
  const SourceFile text(FileId::None, "", settings.dump());
  if (text.text() == editorSettings_)
    return;
  std::vector<Diagnostic> problems;
  auto parsed = readSettings(text, folders_.empty() ? realPath(".") : folders_.front(), engine.files(), problems);
  for (const Diagnostic& problem : problems)
    client.showMessage(protocol::MessageType::Error, "in the editor's settings: " + problem.message);
  if (!parsed)
    return;
  editorSettings_ = text.text();
  engine.project().setUserSettings(std::move(*parsed));
  settingsChanged();
}

void Session::refreshLenses() {
  if (!capabilities.refreshesLenses || std::exchange(isRefreshDue_, true))
    return;
  scheduler.post([this] {
    isRefreshDue_ = false;
    client.request("workspace/codeLens/refresh", nullptr, [](const Json&) {});
  });
}

std::function<void()> Session::showCompiling(FileId file) {
  if (!capabilities.features.progress)
    return {};
  // Figures from the cache come sooner than this, and a sign for them would only flicker.
  constexpr std::chrono::milliseconds quietTime{100};
  const auto progress = std::make_shared<WorkProgress>(client, "compiling");
  const Cancellation ended;
  scheduler.postAfter(quietTime, ended, [progress, name = llvm::sys::path::filename(engine.files().pathOf(file))] {
    progress->begin({{"title", "Compiling kernels"}, {"message", name.str()}});
  });
  return [progress, ended] {
    ended.cancel();
    progress->end();
  };
}

void Session::settingsChanged() {
  indexer.postpone();
  engine.settingsChanged();
  engine.project().searchNothing();
  for (const std::string& folder : folders_)
    engine.project().searchProjectOf(folder);
  checker.projectChanged();
  hipIndexer.projectChanged();
  for (const Document& document : documents.all())
    searchAndWatch(document);
}

fortran::UseIndex& Session::usesOf(fortran::Workspace& workspace) {
  return uses_.try_emplace(&workspace, workspace).first->second;
}

bool Session::searchAndWatch(const Document& document) {
  if (document.language == Language::None)
    return false;
  const std::string& path = engine.files().pathOf(document.file);
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  watcher.watch(folder, Interest::AllFiles);
  for (const std::string& includeDir : engine.settingsOf(document.file, document.language).includeDirs)
    watcher.watch(includeDir, Interest::AllFiles);
  return engine.project().searchProjectOf(folder);
}

void Session::adopt(const Document& document) {
  if (document.language == Language::Fortran && engine.configurations().restOn(document.file))
    return settingsChanged();
  const bool isNewProject = searchAndWatch(document);
  // On a network file system, another machine may have made the file with no word to us.
  if (isNewProject || (document.language == Language::Fortran && !engine.isListed(document.file)))
    apply({.listing = true});
}

void Session::apply(const DiskChanges& changes) {
  indexer.postpone();
  bool mayChangeSettings = changes.settings;
  for (const std::string& path : changes.files) {
    const FileId file = engine.files().idOf(path);
    engine.files().forgetDiskText(file);
    if (!documents.find(file))
      checker.fileChanged(file);
    hipIndexer.fileChanged(file);
    engine.configurations().sourceSaved(file);
    mayChangeSettings = mayChangeSettings || engine.configurations().restOn(file);
  }
  if (changes.listing)
    hipIndexer.listingChanged();
  if (mayChangeSettings)
    settingsChanged();
  else if (changes.listing && engine.refreshFileList())
    checker.projectChanged();
}

} // namespace gpuls::lsp
