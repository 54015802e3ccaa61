#include "server/engine/format/formatting.h"

#include "analysis/backend/wire.h"
#include "analysis/backend/worker_pool.h"
#include "analysis/base/file_system.h"
#include "analysis/base/format_marks.h"
#include "analysis/fortran/source/source_form.h"
#include "analysis/project/files/language.h"

#include <llvm/Support/Path.h>

namespace gpuls {
namespace {

/// The parts of the range that lie outside `gpuls: format off` and `on`, as whole lines.
std::vector<Span> formattedParts(const SourceFile& file, Span range) {
  std::vector<Span> parts;
  bool isOn = true;
  bool extendsLast = false;
  for (uint32_t number = 0; number < file.lineCount(); ++number) {
    const Span line = file.lineSpan(number);
    const llvm::StringRef text = file.text(line);
    const std::optional<bool> mark = formatSwitchIn(text.substr(std::min(text.find("//"), text.find("/*"))));
    const bool isWanted = isOn && !mark && line.begin <= range.end && range.begin <= line.end;
    if (isWanted && extendsLast)
      parts.back().end = line.end;
    else if (isWanted)
      parts.push_back(line);
    extendsLast = isWanted;
    isOn = mark.value_or(isOn);
  }
  return parts;
}

llvm::Expected<std::vector<TextEdit>> formatHip(const SourceFile& file, Span range, const Cancellation& cancellation) {
  static backend::WorkerPool workers;
  nlohmann::json ranges = nlohmann::json::array();
  for (const Span part : formattedParts(file, range))
    ranges.push_back({part.begin, part.size()});
  const backend::WorkerReply reply = workers.call(
      {.method = "hip/format",
       .payload = backend::toWire({{"path", file.path()}, {"text", file.text().str()}, {"ranges", ranges}})},
      cancellation);
  if (!reply.done())
    return llvm::createStringError(reply.payload);
  // Clang goes on past a range for as long as the lines there are out of place.
  const std::vector<Span> allowed = formattedParts(file, {0, UINT32_MAX});
  std::vector<TextEdit> edits;
  for (const nlohmann::json& edit : backend::fromWire(reply.payload)) {
    const Span span{edit.at(0), edit.at(0).get<uint32_t>() + edit.at(1).get<uint32_t>()};
    if (file.text(span) != edit.at(2).get<std::string>() &&
        llvm::any_of(allowed, [&](Span part) { return part.touches(span.end); }))
      edits.push_back({{file.id(), span}, edit.at(2)});
  }
  return edits;
}

/// A file such as `sizes.inc` is read in the form of the file that includes it. If its lines fit both forms, a layout
/// for free form could move code into the margin of fixed form.
bool isFormInDoubt(const FormatJob& job) {
  const SourceFile& file = *job.text;
  return !job.settings.form && fortran::detectForm(file) == SourceForm::Free &&
         llvm::sys::path::has_extension(file.path()) && languageOfPath(file.path()) != Language::Fortran &&
         fortran::detectForm(SourceFile(file.id(), "fixed.f", file.text().str())) == SourceForm::Fixed;
}

} // namespace

llvm::Expected<FormatJob> prepareFormat(Engine& engine, FileId file, Language language) {
  const auto text = engine.files().read(file);
  if (!text)
    return llvm::createStringError(whyUnreadable(text.getError()));
  if (const std::optional<std::string> cause = whyNotText((*text)->text()))
    return llvm::createStringError(*cause);
  if (language == Language::Hip)
    return FormatJob{*text, language};
  // Choosing another configuration than the main one would take an analysis of the project.
  return FormatJob{*text, language, engine.configurations().settingsOf(file, ""),
                   engine.project().styleOf((*text)->path())};
}

llvm::Expected<std::vector<TextEdit>> formatCode(const FormatJob& job, FileStore& files, fortran::FormatScope scope,
                                                 const Cancellation& cancellation) {
  if (job.language == Language::Hip)
    return formatHip(*job.text, scope.range, cancellation);
  llvm::Expected<std::vector<TextEdit>> edits = fortran::formatFortran(job.text, job.settings, files, job.style, scope);
  if (edits && !edits->empty() && isFormInDoubt(job))
    return llvm::createStringError("neither its name nor its text shows whether this file is in fixed or free form");
  return edits;
}

} // namespace gpuls
