#include "analysis/configuration/option_inference.h"

#include "analysis/configuration/trial.h"
#include "analysis/fortran/syntax/name.h"

namespace gpuls::configuration {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral doubleOption = "-r8";
constexpr llvm::StringLiteral managedOption = "-gpu=mem:managed";
/// Each guess takes two analyses of all the sources.
constexpr size_t mostBytes = 4U << 20U;

/// What the text shows without analysis.
struct Signs {
  bool hasDefaultReal = false;
  bool hasDeviceData = false;
  bool waitsForGpu = false;
};

void addSigns(StringRef line, Signs& signs) {
  fortran::forEachWord(line, [&](StringRef word) {
    const StringRef before = line.take_front(word.begin() - line.begin()).rtrim();
    const StringRef after = line.substr(word.end() - line.data()).ltrim();
    signs.hasDefaultReal |=
        before.empty() && word.equals_insensitive("real") && !after.starts_with("(") && !after.starts_with("*");
    signs.hasDeviceData |= (word.equals_insensitive("device") || word.equals_insensitive("managed")) &&
                           !after.contains_insensitive("subroutine") && !after.contains_insensitive("function");
    signs.waitsForGpu |= word.ends_with_insensitive("synchronize");
  });
}

Signs signsIn(const Configuration& configuration, Coverage& coverage) {
  Signs signs;
  for (const FileId file : llvm::make_first_range(configuration.sources))
    for (const StringRef line : llvm::split(coverage.surveyOf(file).text->text(), '\n'))
      addSigns(line.split('!').first, signs);
  return signs;
}

/// The option, if there are at least that many errors of those codes, and it leaves no more than a tenth of them.
std::optional<build::Word> ifItSettles(const Configuration& configuration, StringRef option,
                                       llvm::ArrayRef<StringRef> codes, size_t leastErrors, FileStore& files) {
  const std::vector<Diagnostic> before = findErrors(configuration, codes, files);
  if (before.size() < leastErrors)
    return std::nullopt;
  build::Word word{option.str()};
  const std::vector<Diagnostic> after =
      findErrors(withOptions(configuration, word, files, [](FileId) { return true; }), codes, files);
  if (10 * after.size() > before.size())
    return std::nullopt;
  word.origin =
      llvm::find_if(before, [&](const Diagnostic& error) {
        return !llvm::is_contained(llvm::map_range(after, std::mem_fn(&Diagnostic::location)), error.location);
      })->location;
  return word;
}

} // namespace

std::vector<build::Word> inferOptions(const Configuration& configuration, Coverage& coverage) {
  if (coverage.bytes(configuration) > mostBytes)
    return {};
  const Signs signs = signsIn(configuration, coverage);
  std::vector<build::Word> options;
  // One or two arguments of the wrong precision are a slip. So is a host array in a program that has device arrays.
  constexpr size_t leastMismatches = 3;
  if (signs.hasDefaultReal)
    if (auto option = ifItSettles(configuration, doubleOption, {"argument-type", "no-matching-specific"},
                                  leastMismatches, coverage.files()))
      options.push_back(std::move(*option));
  if (signs.waitsForGpu && !signs.hasDeviceData)
    if (auto option = ifItSettles(configuration, managedOption,
                                  {"host-argument-to-device-dummy", "host-array-in-device-code"}, 1, coverage.files()))
      options.push_back(std::move(*option));
  return options;
}

std::optional<Diagnostic> noteOn(const build::Word& option, const FileSettings& settings) {
  if (option.text == doubleOption && settings.defaultRealKind == 8)
    return Diagnostic(inferredOption, {option.origin.file, {}},
                      "calls in this file need default reals to be double precision, so the code is checked as with "
                      "-r8; if it is not built so, put -r4 in the 'flags' setting");
  if (option.text == managedOption && settings.memory == MemoryMode::Managed)
    return Diagnostic(
        inferredOption, {option.origin.file, {}},
        "the GPU uses allocatable host arrays, and nothing is declared 'device', so the code is checked as "
        "with -gpu=mem:managed; if it is not built so, set 'memory' to \"separate\"");
  return std::nullopt;
}

} // namespace gpuls::configuration
