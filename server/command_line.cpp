#include "server/command_line.h"

#include "analysis/catalogue/rule_catalogue.h"
#include "analysis/gpu/target.h"
#include "analysis/project/files/paths.h"
#include "server/check/console.h"
#include "server/usage/usage.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>

#include <array>
#include <map>
#include <set>

namespace gpuls {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory commands("Commands");
cl::opt<bool> check("check", cl::cat(commands), cl::desc("Check files and folders (default: .)"));
cl::opt<bool> formatCode("format-code", cl::cat(commands),
                         cl::desc("Lay out the code of files and folders (default: .)"));
cl::opt<bool> stdio("stdio", cl::cat(commands),
                    cl::desc("Be a language server on standard input and output (the default)"));
cl::opt<std::string> explain("explain", cl::cat(commands), cl::value_desc("CODE"),
                             cl::desc("Show what a rule means, with examples; 'all' prints every rule as Markdown"));
cl::opt<bool> doctor("doctor", cl::cat(commands),
                     cl::desc("Say whether all works for a folder and its --target, and how to get the rest"));
cl::opt<std::string> generate("generate", cl::cat(commands), cl::value_desc("WHAT"),
                              cl::desc("Print the manual page (man), or completion for bash, zsh or fish"));
// Some editors pass it. The server ends with its input, so it has no use for it.
cl::opt<std::string> clientProcess("clientProcessId", cl::cat(commands), cl::ReallyHidden);

cl::OptionCategory reading("How --check, --format-code and --doctor read the code");
cl::list<std::string> paths(cl::Positional, cl::cat(reading), cl::desc("[PATH...]"));
cl::list<std::string> includeDirs("I", cl::Prefix, cl::cat(reading), cl::value_desc("DIR"),
                                  cl::desc("Look for included files in DIR"));
cl::list<std::string> defines("D", cl::Prefix, cl::cat(reading), cl::value_desc("NAME[=VALUE]"),
                              cl::desc("Define a macro"));
cl::list<std::string> undefines("U", cl::Prefix, cl::cat(reading), cl::value_desc("NAME"),
                                cl::desc("Undefine a macro"));
cl::opt<std::string> buildDir("p", cl::cat(reading), cl::value_desc("DIR"),
                              cl::desc("The folder that holds compile_commands.json"));
cl::opt<std::string> configuration("config", cl::cat(reading), cl::value_desc("NAME"),
                                   cl::desc("Check only this configuration of the build; --doctor lists them"));
cl::opt<bool> cuda("cuda", cl::cat(reading), cl::desc("Treat every Fortran file as CUDA Fortran"));
cl::opt<std::string> memory("memory", cl::cat(reading), cl::value_desc("MODE"),
                            cl::desc("separate (default), managed or unified, as in nvfortran's -gpu=mem:"));
cl::list<std::string> excludes("exclude", cl::cat(reading), cl::value_desc("GLOB"),
                               cl::desc("Leave out these files and folders"));
cl::opt<std::string> threads("j", cl::Prefix, cl::cat(reading), cl::value_desc("N"),
                             cl::desc("Use N threads (default: the CPUs that gpuls may use, at most 8)"));

cl::OptionCategory compiling("Kernels in --check");
cl::list<std::string> targets("target", cl::CommaSeparated, cl::cat(compiling), cl::value_desc("LIST"),
                              cl::desc("GPUs, as in sm_90, cc90, gfx90a, h100 or mi250x (default: sm_80,gfx90a)"));
cl::opt<bool> allTargets("all-targets", cl::cat(compiling), cl::desc("Apply every listed target to both languages"));
cl::opt<bool> noCompile("no-compile", cl::cat(compiling), cl::desc("Analyse only, and compile no kernel"));
cl::opt<bool> kernels("kernels", cl::cat(compiling),
                      cl::desc("Print each kernel's resources, and compile OpenACC and OpenMP loops too"));
cl::opt<std::string> baseline("baseline", cl::cat(compiling), cl::value_desc("FILE"),
                              cl::desc("Fail if a kernel's spills, occupancy or memory use are worse than in FILE"));
cl::opt<std::string> saveBaseline("save-baseline", cl::cat(compiling), cl::value_desc("FILE"),
                                  cl::desc("Record the kernels' figures in FILE"));

cl::OptionCategory reporting("Results of --check");
cl::opt<std::string> format("format", cl::cat(reporting), cl::value_desc("FORMAT"), cl::init("text"),
                            cl::desc("text (default), json, sarif or github"));
cl::opt<bool> pedantic("pedantic", cl::cat(reporting), cl::desc("Also report accepted extensions"));
cl::list<std::string> ignores("ignore", cl::CommaSeparated, cl::cat(reporting), cl::value_desc("CODES"),
                              cl::desc("Do not report these rules"));
cl::opt<std::string> known("known", cl::cat(reporting), cl::value_desc("FILE"),
                           cl::desc("Report only the findings that FILE does not hold"));
cl::opt<std::string> saveKnown("save-known", cl::cat(reporting), cl::value_desc("FILE"),
                               cl::desc("Record the findings in FILE as known"));
cl::opt<bool> warningsAsErrors("warnings-as-errors", cl::cat(reporting), cl::desc("Report warnings as errors"));
cl::opt<bool> fix("fix", cl::cat(reporting), cl::desc("Apply the safe fixes"));
cl::opt<bool> unsafeFixes("unsafe-fixes", cl::cat(reporting), cl::desc("Also apply fixes that may change behaviour"));
cl::opt<bool> diff("diff", cl::cat(reporting),
                   cl::desc("Print the fixes, or the new layout, as a patch, and write nothing"));

cl::extrahelp exitStatuses("\nExit status: 0 no error found, 1 errors found, or files that --format-code --diff would "
                           "change, 2 the work could not be done as asked.\n");

/// In the order of `OutputFormat`.
constexpr std::array formatNames{"text", "json", "sarif", "github"};

const auto categories = {&commands, &reading, &compiling, &reporting};

std::string spellingOf(llvm::StringRef name) { return (name.size() == 1 ? "-" : "--") + name.str(); }

bool isGiven(const cl::Option& option) { return option.getNumOccurrences() > 0; }

std::optional<bool> ifGiven(const cl::opt<bool>& option, bool meaning = true) {
  return isGiven(option) ? std::optional(option == meaning) : std::nullopt;
}

/// In the order in which they were written, as a compiler takes them.
llvm::Error readMacros(SettingsLayer& layer) {
  std::map<unsigned, std::pair<bool, std::string>> byPosition;
  for (size_t index = 0; index < defines.size(); ++index)
    byPosition[defines.getPosition(index)] = {true, defines[index]};
  for (size_t index = 0; index < undefines.size(); ++index)
    byPosition[undefines.getPosition(index)] = {false, undefines[index]};
  for (const auto& [isDefinition, text] : llvm::make_second_range(byPosition))
    if (llvm::Error error = isDefinition ? layer.define(text) : layer.undefine(text))
      return error;
  return llvm::Error::success();
}

llvm::Error readSettingsOptions(CheckOptions& options) {
  SettingsLayer& layer = options.settings.keys;
  for (const std::string& path : includeDirs)
    layer.includeDirs.push_back(resolvePath(options.folder, path));
  if (isGiven(buildDir))
    options.settings.buildDir = resolvePath(options.folder, buildDir);
  if (isGiven(configuration))
    layer.configuration = configuration;
  layer.cuda = ifGiven(cuda);
  layer.pedantic = ifGiven(pedantic);
  layer.allTargets = ifGiven(allTargets);
  layer.compile = ifGiven(noCompile, false);
  for (const std::string& name : targets)
    if (llvm::Error error = layer.addTarget(name))
      return error;
  for (const std::string& code : ignores)
    if (llvm::Error error = layer.ignoreRule(code))
      return error;
  if (isGiven(memory))
    if (llvm::Error error = layer.setMemory(memory))
      return error;
  return readMacros(layer);
}

llvm::Error readPaths(CheckOptions& options) {
  llvm::SmallString<256> folder;
  if (const auto error = llvm::sys::fs::real_path(".", folder))
    return llvm::createStringError("cannot find the working directory: " + error.message());
  options.folder = folder.str();
  for (const std::string& path : paths)
    options.paths.push_back(resolvePath(folder, path));
  if (paths.empty())
    options.paths.push_back(options.folder);

  // A pattern is relative to the working directory, and to each checked folder.
  std::vector<std::string> bases{options.folder};
  llvm::copy_if(options.paths, std::back_inserter(bases),
                [](const std::string& path) { return llvm::sys::fs::is_directory(path); });
  for (const std::string& glob : excludes)
    for (const std::string& base : bases) {
      auto pattern = PathPattern::create(base, glob);
      if (!pattern)
        return pattern.takeError();
      options.settings.exclude.push_back(std::move(*pattern));
    }
  return llvm::Error::success();
}

llvm::Error readCheckOptions(CheckOptions& options) {
  const auto* chosen = std::ranges::find(formatNames, format.getValue());
  if (chosen == formatNames.end())
    return llvm::createStringError("unknown format '" + format + "'; the formats are text, json, sarif and github");
  options.format = static_cast<OutputFormat>(chosen - formatNames.begin());
  if (diff && options.format != OutputFormat::Text)
    return llvm::createStringError("--diff prints a patch, so it cannot be used with --format " + format);
  constexpr unsigned mostThreads = 1024;
  if (isGiven(threads) &&
      (!llvm::to_integer(threads, options.threads, 10) || options.threads == 0 || options.threads > mostThreads))
    return llvm::createStringError("-j takes a number from 1 to 1024, not '" + threads + "'");
  options.showKernels = kernels;
  options.diff = diff;
  options.warningsAsErrors = warningsAsErrors;
  if (fix || unsafeFixes || diff)
    options.fixes = unsafeFixes ? Safety::Unsafe : Safety::Safe;
  if (llvm::Error error = readPaths(options))
    return error;
  if (noCompile && (isGiven(baseline) || isGiven(saveBaseline)))
    return llvm::createStringError("a baseline needs the kernels' figures, so it cannot be used with --no-compile");
  if (isGiven(baseline))
    options.baseline = resolvePath(options.folder, baseline);
  if (isGiven(saveBaseline))
    options.newBaseline = resolvePath(options.folder, saveBaseline);
  if (isGiven(known))
    options.known = resolvePath(options.folder, known);
  if (isGiven(saveKnown))
    options.newKnown = resolvePath(options.folder, saveKnown);
  return readSettingsOptions(options);
}

/// For a command that takes the options on how code is read, and `further` ones.
llvm::Error readOptionsOf(const cl::Option& command, llvm::ArrayRef<llvm::StringRef> further, CheckOptions& options) {
  for (const auto& [name, option] : cl::getRegisteredOptions())
    if (const cl::OptionCategory* category = option->Categories.front();
        isGiven(*option) && !llvm::is_contained(further, name) && category != &commands && category != &reading)
      return llvm::createStringError(spellingOf(name) + " is for --check, not for " + spellingOf(command.ArgStr));
  return readCheckOptions(options);
}

llvm::Error readDoctorOptions(CheckOptions& options) {
  if (llvm::Error error = readOptionsOf(doctor, {targets.ArgStr, allTargets.ArgStr}, options))
    return error;
  if (paths.size() > 1 || (!paths.empty() && !llvm::sys::fs::is_directory(paths.front())))
    return llvm::createStringError("--doctor takes one folder, not '" + paths[paths.size() - 1] + "'");
  return llvm::Error::success();
}

llvm::Error refuseCheckOptions() {
  if (!paths.empty())
    return llvm::createStringError("to check '" + paths.front() + "', add --check");
  for (const auto& [name, option] : cl::getRegisteredOptions())
    if (isGiven(*option) && !llvm::is_contained(option->Categories, &commands))
      return llvm::createStringError(spellingOf(name) +
                                     " needs --check; the language server takes its settings from .gpuls.json");
  return llvm::Error::success();
}

std::vector<std::string> choicesOf(llvm::StringRef option) {
  if (option == format.ArgStr)
    return {formatNames.begin(), formatNames.end()};
  if (option == memory.ArgStr)
    return {"separate", "managed", "unified"};
  if (option == generate.ArgStr)
    return usageFormats();
  std::set<std::string> choices;
  if (option == explain.ArgStr)
    choices.insert("all");
  if (option == explain.ArgStr || option == ignores.ArgStr)
    for (const RuleFamily& family : ruleFamilies())
      for (const RulePage& page : family.pages)
        choices.insert(page.code.str());
  if (option == targets.ArgStr)
    for (const gpu::Target& target : gpu::allTargets()) {
      choices.insert(target.name.str());
      for (const llvm::StringRef product : target.productNames())
        choices.insert(product.lower());
    }
  return {choices.begin(), choices.end()};
}

/// In the order of `--help`.
std::vector<OptionUsage> describeOptions() {
  const std::map<llvm::StringRef, cl::Option*> byName(cl::getRegisteredOptions().begin(),
                                                      cl::getRegisteredOptions().end());
  std::vector<OptionUsage> options;
  for (const cl::OptionCategory* category : categories)
    for (const auto& [name, option] : byName)
      if (option->getOptionHiddenFlag() == cl::NotHidden && option->Categories.front() == category)
        options.push_back({category->getName(), spellingOf(name), option->ValueStr, option->HelpStr, choicesOf(name),
                           (option->getMiscFlags() & cl::CommaSeparated) != 0});
  return options;
}

llvm::Error readCommand(CommandLine& line) {
  if (check + formatCode + stdio + doctor + isGiven(explain) + isGiven(generate) > 1)
    return llvm::createStringError(
        "give only one of --check, --format-code, --stdio, --doctor, --explain and --generate");
  if (check) {
    line.command = CommandLine::Command::Check;
    return readCheckOptions(line.check);
  }
  if (formatCode) {
    line.command = CommandLine::Command::Format;
    return readOptionsOf(formatCode, {diff.ArgStr}, line.check);
  }
  if (doctor) {
    line.command = CommandLine::Command::Doctor;
    return readDoctorOptions(line.check);
  }
  if (isGiven(generate)) {
    std::optional<std::string> text = writeUsage(generate, describeOptions());
    if (!text)
      return llvm::createStringError("--generate takes man, bash, zsh or fish, not '" + generate + "'");
    line.command = CommandLine::Command::Generate;
    line.generated = std::move(*text);
  }
  if (isGiven(explain)) {
    line.command = CommandLine::Command::Explain;
    line.rule = llvm::StringRef(explain).lower();
    if (const auto problem = checkRuleCode(line.rule); problem && line.rule != "all")
      return llvm::createStringError(*problem);
  }
  return refuseCheckOptions();
}

/// Removes the options that LLVM's libraries bring, and lists `--help` and `--version` with our commands.
void keepOwnOptions() {
  for (cl::Option* option : llvm::to_vector(llvm::make_second_range(cl::getRegisteredOptions()))) {
    if (option->ArgStr == "help" || option->ArgStr == "version") {
      option->Categories = {&commands};
      option->setDescription(option->ArgStr == "help" ? "Show this help" : "Show the version");
    } else if (option->ArgStr != "h" && !llvm::is_contained(categories, option->Categories.front())) {
      option->removeArgument();
    }
  }
}

} // namespace

std::optional<CommandLine> parseCommandLine(int argc, const char* const* argv) {
  keepOwnOptions();
  cl::SetVersionPrinter([](llvm::raw_ostream& out) { out << "gpuls " GPULS_VERSION "\n"; });
  if (!cl::ParseCommandLineOptions(argc, argv, "a language server and checker for CUDA Fortran and HIP\n",
                                   &llvm::errs(),
                                   /*VFS=*/nullptr, /*EnvVar=*/nullptr, /*LongOptionsUseDoubleDash=*/true))
    return std::nullopt;
  CommandLine line;
  if (llvm::Error error = readCommand(line)) {
    printError(llvm::toString(std::move(error)));
    return std::nullopt;
  }
  return line;
}

} // namespace gpuls
