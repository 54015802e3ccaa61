#include "server/check/format_command.h"

#include "analysis/base/wording.h"
#include "server/check/console.h"
#include "server/check/edited_text.h"
#include "server/check/patch.h"
#include "server/check/sources.h"
#include "server/engine/file_writing.h"
#include "server/engine/format/formatting.h"

#include <llvm/Support/ThreadPool.h>

namespace gpuls {
namespace {

struct Outcome {
  bool changes = false;
  /// Under `--diff`.
  std::string hunks;
  std::string failure;
};

llvm::Error formatOne(Engine& engine, const Source& source, bool writes, Outcome& outcome) {
  llvm::Expected<FormatJob> job = prepareFormat(engine, source.file, source.language);
  if (!job)
    return job.takeError();
  llvm::Expected<std::vector<TextEdit>> edits = formatCode(*job, engine.files());
  if (!edits || edits->empty())
    return edits.takeError();
  EditedText text(job->text->text().str());
  text.apply(*edits);
  if (!writes)
    outcome.hunks = text.hunks();
  else if (llvm::Error error = replaceFile(job->text->path(), text.original(), text.current()))
    return error;
  outcome.changes = true;
  return llvm::Error::success();
}

} // namespace

ExitStatus runFormat(const CheckOptions& options) {
  const unsigned threads = options.threads ? options.threads : Engine::defaultThreads();
  Engine engine(threads);
  std::vector<std::string> failures;
  std::optional<std::vector<Source>> sources = findSources(engine, options, failures);
  if (!sources) {
    llvm::for_each(failures, printError);
    return ExitStatus::Failure;
  }
  // Not what a link in a folder leads to outside the project.
  std::erase_if(*sources, [&](const Source& source) {
    return source.isFound && !engine.project().contains(engine.files().pathOf(source.file));
  });
  std::vector<Outcome> outcomes(sources->size());
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(threads));
  for (auto [source, outcome] : llvm::zip_equal(*sources, outcomes))
    pool.async([&, source = &source, outcome = &outcome] {
      outcome->failure = llvm::toString(formatOne(engine, *source, !options.diff, *outcome));
    });
  pool.wait();

  const Places places(engine.files(), options.folder);
  size_t changed = 0;
  for (const auto [source, outcome] : llvm::zip_equal(*sources, outcomes)) {
    changed += outcome.changes ? 1 : 0;
    writePatch(places, source.file, /*exists=*/true, outcome.hunks, llvm::outs());
    if (!outcome.failure.empty())
      failures.push_back("'" + places.nameOf(source.file) + "' is left as it is: " + outcome.failure);
  }
  const bool isWritten = flushOutput();
  llvm::for_each(failures, printError);
  llvm::errs() << (options.diff ? "Would format " : "Formatted ") << changed << " of "
               << counted(sources->size(), "file") << ".\n";
  if (!isWritten || !failures.empty())
    return ExitStatus::Failure;
  return options.diff && changed > 0 ? ExitStatus::ErrorsFound : ExitStatus::Clean;
}

} // namespace gpuls
