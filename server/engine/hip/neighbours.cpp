#include "server/engine/hip/neighbours.h"

#include "analysis/project/files/hip_includes.h"
#include "analysis/project/files/language.h"
#include "analysis/project/files/paths.h"
#include "analysis/project/files/source_walk.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace gpuls {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Keeps the search short among a run's output.
constexpr size_t maxEntries = 20000;

/// The nearest folder above that looks like a project's top, else the file's own.
llvm::StringRef apparentTopOf(llvm::StringRef file) {
  for (llvm::StringRef folder = path::parent_path(file); folder.size() > 1 && !holdsUnrelatedFiles(folder);
       folder = path::parent_path(folder))
    if (fs::exists(folder + "/.git") || fs::exists(folder + "/.gpuls.json"))
      return folder;
  llvm::StringRef top = path::parent_path(file);
  // An unpacked archive: the top is as far up as each folder has a build file.
  for (llvm::StringRef above = path::parent_path(top);
       above.size() > 1 && !holdsUnrelatedFiles(above) &&
       (fs::exists(above + "/CMakeLists.txt") || fs::exists(above + "/Makefile"));
       above = path::parent_path(above))
    top = above;
  if (llvm::is_contained({"src", "source", "include", "inc"}, path::filename(top)) &&
      !holdsUnrelatedFiles(path::parent_path(top)))
    top = path::parent_path(top);
  return top;
}

/// The nearest first.
std::vector<std::string> neighboursOf(const std::string& file, llvm::StringRef project) {
  // The closer top is walked first, in case the limit is reached.
  std::vector<std::string> tops{apparentTopOf(file).str()};
  if (!project.empty())
    tops.push_back(project.str());
  const bool staysAtTop = llvm::any_of(tops, holdsUnrelatedFiles);
  size_t entries = 0;
  const auto enters = [&](const std::string& folder) {
    return (!staysAtTop && ++entries < maxEntries) || isWithin(folder, file);
  };
  const auto isNeighbour = [&](const std::string& other) {
    ++entries;
    return !llvm::is_contained({Language::None, Language::Fortran}, languageOfPath(other)) && other != file;
  };
  std::vector<std::string> found = findFiles(tops, enters, isNeighbour).paths;
  std::ranges::sort(found, {}, [&](const std::string& other) {
    return std::pair(stepsBetween(file, other), llvm::StringRef(other));
  });
  return found;
}

/// `word` is a regular expression.
bool hasWord(llvm::StringRef text, const llvm::Twine& word) {
  return llvm::Regex(("(^|[^[:alnum:]_])" + word + "([^[:alnum:]_]|$)").str()).match(text);
}

/// Without directives and `//` comments.
std::string codeOf(llvm::StringRef text) {
  std::string code;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.ltrim().starts_with("#"))
      code += (" " + line.split("//").first).str();
  return code;
}

/// A word in capitals may be a macro for `__device__`, and a member may have that in its class.
bool mayStartDeviceFunction(llvm::StringRef head) {
  return head.contains("__device__") || (!head.contains('(') && !head.contains("__global__") &&
                                         (head.ends_with("::") || hasWord(head, "[A-Z_][A-Z0-9_]+")));
}

/// The other source files that have the name, the nearest first.
std::vector<FileId> findSourcesMentioning(llvm::StringRef name, FileId user, llvm::StringRef project,
                                          FileStore& files) {
  std::vector<FileId> found;
  for (const std::string& neighbour : neighboursOf(files.pathOf(user), project)) {
    if (languageOfPath(neighbour) == Language::CxxHeader)
      continue;
    if (const auto source = files.read(files.idOf(neighbour));
        source && (*source)->text().contains(name) && hasWord((*source)->text(), llvm::Regex::escape(name)))
      found.push_back((*source)->id());
  }
  return found;
}

} // namespace

Location findDeviceDefinition(llvm::StringRef name, bool isFunction, FileId user, llvm::StringRef project,
                              FileStore& files) {
  const std::string word = "[^[:alnum:]_](" + llvm::Regex::escape(name) + ")[[:space:]]*";
  // A head that goes on to a body, or a declarator in a statement that has no `extern` before it.
  const llvm::Regex definition(isFunction ? word + "\\([^;{}]*\\)[[:space:][:alpha:]]*(\\{|: )"
                                          : "__(device|constant|managed)__[^;(){}]*" + word + "[=;,{[]");
  for (const FileId neighbour : findSourcesMentioning(name, user, project, files)) {
    const auto source = files.read(neighbour);
    if (!source)
      continue;
    const llvm::StringRef text = (*source)->text();
    llvm::SmallVector<llvm::StringRef> parts;
    for (llvm::StringRef rest = text; definition.match(rest, &parts);
         rest = text.substr(parts[0].end() - text.data())) {
      const auto begin = static_cast<uint32_t>(parts[isFunction ? 1 : 2].data() - text.data());
      const std::string head = codeOf(text.slice(text.find_last_of(";{}", begin) + 1, begin));
      if (!hasWord(head, "static") && (isFunction ? mayStartDeviceFunction(head) : !hasWord(head, "extern")))
        return {(*source)->id(), {begin, static_cast<uint32_t>(begin + name.size())}};
    }
  }
  return {};
}

std::string findIncludeFolder(llvm::StringRef name, const std::string& user, llvm::StringRef project) {
  const std::string tail = "/" + name.str();
  for (const std::string& neighbour : neighboursOf(user, project))
    if (neighbour.ends_with(tail))
      return neighbour.substr(0, neighbour.size() - tail.size());
  return {};
}

HipIncluder findHipIncluder(FileId header, llvm::StringRef project, FileStore& files, HipTest isHip) {
  std::vector<SourceFilePtr> sources;
  for (const std::string& neighbour : neighboursOf(files.pathOf(header), project))
    if (auto source = files.read(files.idOf(neighbour)))
      sources.push_back(std::move(*source));
  llvm::SetVector<llvm::StringRef> headers;
  headers.insert(files.pathOf(header));
  const auto own = files.read(header);
  bool hip = own && includesHipRuntime(**own);
  HipIncluder found;
  for (size_t next = 0; next < headers.size(); ++next)
    for (const SourceFilePtr& source : sources) {
      if (!mayInclude(*source, headers[next]))
        continue;
      const Language language = languageOfPath(source->path());
      if (language == Language::CxxHeader) {
        headers.insert(source->path());
        hip |= includesHipRuntime(*source);
      } else if (found.source == FileId::None && (hip || language == Language::Hip || includesHipRuntime(*source) ||
                                                  (isHip && isHip(source->path())))) {
        found.source = source->id();
      }
    }
  for (const llvm::StringRef each : headers)
    found.headers.push_back(path::filename(each).str());
  return found;
}

} // namespace gpuls
