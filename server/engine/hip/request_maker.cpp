#include "server/engine/hip/request_maker.h"

#include "analysis/project/files/language.h"
#include "server/engine/hip/figures.h"

#include <llvm/Support/Path.h>

namespace gpuls {
namespace {

std::vector<std::string> clangOptionsOf(const FileSettings& settings) {
  std::vector<std::string> options;
  options.reserve(settings.macros.size() + settings.includeDirs.size() + settings.clangOptions.size());
  for (const MacroSetting& macro : settings.macros)
    options.push_back(macro.value ? "-D" + macro.name + "=" + *macro.value : "-U" + macro.name);
  for (const std::string& folder : settings.includeDirs)
    options.push_back("-I" + folder);
  llvm::append_range(options, settings.clangOptions);
  return options;
}

} // namespace

std::vector<const gpu::Target*> hipTargetsOf(const FileSettings& settings) {
  return gpu::selectTargets(settings.targets, gpu::Vendor::Amd, settings.allTargets);
}

backend::HipRequest HipRequestMaker::requestFor(FileId file, const FileSettings& settings,
                                                const backend::Toolchain& tools) {
  const auto [source, headers] = includerOf(file, settings);
  backend::HipRequest request{.path = files_.pathOf(source),
                              .focus = files_.pathOf(file),
                              .focusHeaders = headers,
                              .options = clangOptionsOf(settings),
                              .rocmRoot = tools.rocm.root,
                              .hipVersion = tools.rocm.version.getAsString(),
                              .codeObjectVersion = tools.rocm.codeObjectVersion(),
                              .cudaRoot = tools.cudaRoot,
                              .unifiedMemory = settings.memory == MemoryMode::Unified,
                              .keep = files_.hasOverlay(file),
                              .hasCompileCommand = settings.hasCompileCommand,
                              .wave64 = asksForWave64(settings)};
  request.pageableAccess = request.unifiedMemory || llvm::any_of(settings.clangOptions, [](llvm::StringRef option) {
                             return option.starts_with("--offload-arch=") && option.contains(":xnack+");
                           });
  for (const gpu::Target* target : hipTargetsOf(settings))
    request.targets.push_back(target->name.str());
  for (const SourceFilePtr& overlay : files_.overlays())
    if (overlay->id() == source || languageOfPath(overlay->path()) != Language::Fortran)
      request.overlays[overlay->path()] = overlay->text();
  const std::scoped_lock lock(mutex_);
  request.dialect = dialects_.lookup(request.path);
  if (!settings.hasCompileCommand)
    llvm::append_range(request.options, learntOptions_[llvm::sys::path::parent_path(request.path)]);
  return request;
}

HipIncluder HipRequestMaker::includerOf(FileId file, const FileSettings& settings, HipTest isHip) {
  if (languageOfPath(files_.pathOf(file)) != Language::CxxHeader)
    return {file};
  if (const std::scoped_lock lock(mutex_); includers_.contains(file))
    return includers_[file];
  const HipIncluder includer = findHipIncluder(file, settings.projectFolder, files_, isHip);
  const std::scoped_lock lock(mutex_);
  return includers_[file] = includer.source == FileId::None ? HipIncluder{file} : includer;
}

bool HipRequestMaker::learnIncludeFolder(llvm::StringRef header, const FileSettings& settings,
                                         backend::HipRequest& request) {
  const std::string folder = header.empty() ? "" : findIncludeFolder(header, request.path, settings.projectFolder);
  const std::string option = "-I" + folder;
  if (folder.empty() || llvm::is_contained(request.options, option))
    return false;
  request.options.push_back(option);
  const std::scoped_lock lock(mutex_);
  learntOptions_[llvm::sys::path::parent_path(request.path)].insert(option);
  return true;
}

std::vector<backend::HipDialect> HipRequestMaker::otherDialects(const backend::HipRequest& request,
                                                                const FileSettings& settings) {
  std::vector<backend::HipDialect> others;
  if (const std::scoped_lock lock(mutex_); dialects_.contains(request.path))
    return others;
  if (!request.namesStandard())
    others.push_back(backend::HipDialect::Cxx17);
  // The compiler's name settles nothing: `mpicxx` may well run `hipcc`.
  if (settings.hasCompileCommand && !settings.hip && languageOfPath(request.path) != Language::Hip)
    others.push_back(backend::HipDialect::PlainCxx);
  return others;
}

void HipRequestMaker::chooseDialect(const backend::HipRequest& request) {
  const std::scoped_lock lock(mutex_);
  dialects_[request.path] = request.dialect;
}

void HipRequestMaker::forget(FileId file) {
  const std::scoped_lock lock(mutex_);
  includers_.erase(file);
  dialects_.erase(files_.pathOf(file));
}

} // namespace gpuls
