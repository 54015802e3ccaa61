#include "analysis/fortran/sema/file_sketch.h"

#include "analysis/base/text_search.h"
#include "analysis/fortran/source/skimmer.h"
#include "analysis/fortran/syntax/parser.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpuls::fortran {
namespace {

std::vector<Name> headerNamesOf(const ParsedFile& file) {
  Arena arena;
  llvm::SetVector<Name, std::vector<Name>> names;
  for (const auto [index, text] : llvm::enumerate(file.source->statements)) {
    const Statement* parsed = file.statements.empty() ? nullptr : file.statements[index];
    if (text.role != StatementRole::Code || (parsed && !parsed->name) || !mayBeHeader(text.text))
      continue;
    const Statement& statement = *(parsed ? parsed : Parser::parse(text, arena));
    if (statement.name && !statement.as<End>() && !statement.as<Use>())
      names.insert(statement.name.name);
  }
  return names.takeVector();
}

} // namespace

FileSketch sketchOf(const ParsedFile& file) {
  FileSketch sketch{.texts = file.source->files,
                    .headerNames = headerNamesOf(file),
                    .definesMacros = !file.source->macroDefinitions.empty()};
  for (const Inclusion& inclusion : file.source->inclusions) {
    if (inclusion.file == FileId::None) {
      sketch.missingIncludes.push_back(
          llvm::sys::path::filename(file.textOf(inclusion.name.file).text(inclusion.name.span).trim("'\"<>")).str());
      continue;
    }
    sketch.includes.push_back(inclusion.file);
    // What a link leads to is a piece too, though it is checked under the link's name.
    const std::string& path = file.textOf(inclusion.file).path();
    if (llvm::SmallString<128> real; llvm::sys::fs::is_symlink_file(path) && !llvm::sys::fs::real_path(path, real))
      sketch.inactiveIncludes.push_back(llvm::sys::path::filename(real).str());
  }
  for (const InactiveBranch& branch : file.source->inactiveBranches)
    if (containsInAnyCase(file.textOf(branch.lines.file).text(branch.lines.span), "include"))
      for (const llvm::StringRef line : linesOf(file, branch))
        if (const llvm::StringRef name = fileIncludedBy(line); !name.empty())
          sketch.inactiveIncludes.push_back(name.str());
  return sketch;
}

std::optional<FileSketch> skim(const SourceFilePtr& text, const FileSettings& settings, FileStore& files) {
  const ParsedFile file{.source = readSource(text, settings, /*cuda=*/false, files, Reading::Headers)};
  if (file.source->hasCufLines || file.source->mentionsCudaMacro)
    return std::nullopt;
  return sketchOf(file);
}

} // namespace gpuls::fortran
