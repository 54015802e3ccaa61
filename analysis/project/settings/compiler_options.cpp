#include "analysis/project/settings/compiler_options.h"

#include "analysis/project/files/paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace gpuls {
namespace {

using Spellings = std::initializer_list<llvm::StringRef>;

/// Each matching call moves past the option, and leaves what came with it in `value`.
class OptionReader {
public:
  OptionReader(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder) : rest_(arguments), folder_(folder) {}

  bool done() const { return rest_.empty(); }
  llvm::StringRef value() const { return value_; }
  llvm::StringRef folder() const { return folder_; }
  std::string path() const { return resolvePath(folder_, value_); }

  llvm::StringRef next() {
    value_ = done() ? llvm::StringRef() : llvm::StringRef(rest_.consume_front());
    return value_;
  }
  /// `-name` or `-name=VALUE`.
  bool flag(Spellings names) {
    if (!llvm::is_contained(names, llvm::StringRef(rest_.front()).split('=').first))
      return false;
    value_ = next().split('=').second;
    return true;
  }
  /// `-name VALUE`, `-name=VALUE` or `-nameVALUE`, with just that value.
  bool choice(llvm::StringRef name, llvm::StringRef value) {
    OptionReader ahead = *this;
    if (!ahead.valued({name}) || ahead.value() != value)
      return false;
    *this = ahead;
    return true;
  }
  /// `-nameVALUE`, `-name=VALUE` or `-name VALUE`.
  bool valued(Spellings names) {
    const auto* name = llvm::find_if(names, [&](llvm::StringRef n) { return rest_.front().starts_with(n); });
    if (name == names.end())
      return false;
    value_ = next().drop_front(name->size());
    if (!value_.consume_front("=") && value_.empty())
      next();
    return true;
  }

private:
  llvm::ArrayRef<std::string> rest_;
  llvm::StringRef folder_;
  llvm::StringRef value_;
};

void readPreprocessorList(const OptionReader& outer, SettingsLayer& layer);

bool readPreprocessorOption(OptionReader& reader, SettingsLayer& layer) {
  if (reader.valued({"-D", "--define-macro"}))
    llvm::consumeError(layer.define(reader.value()));
  else if (reader.valued({"-U", "--undefine-macro"}))
    llvm::consumeError(layer.undefine(reader.value()));
  else if (reader.valued({"-I", "--include-directory", "--include-path"}))
    layer.includeDirs.push_back(reader.path());
  else if (reader.valued({"-Wp,"}))
    readPreprocessorList(reader, layer);
  else
    return false;
  return true;
}

/// The options in `-Wp,-DA,-UB`.
void readPreprocessorList(const OptionReader& outer, SettingsLayer& layer) {
  std::vector<std::string> options;
  for (const llvm::StringRef option : llvm::split(outer.value(), ','))
    options.push_back(option.str());
  for (OptionReader reader(options, outer.folder()); !reader.done();)
    if (!readPreprocessorOption(reader, layer))
      reader.next();
}

/// A build may name targets that we lack, and features as in `gfx90a:xnack+`.
void addKnownTargets(llvm::StringRef list, SettingsLayer& layer) {
  for (const llvm::StringRef target : llvm::split(list, ','))
    llvm::consumeError(layer.addTarget(target.split(':').first));
}

/// The list after `-gpu=`, `-Mcuda=` or `-ta=`.
void readGpuList(llvm::StringRef list, SettingsLayer& layer) {
  for (llvm::StringRef item : llvm::split(list, ',')) {
    item.consume_front("tesla:") || item.consume_front("mem:");
    if (item == "nomanaged" || item == "nounified")
      continue;
    // Unified memory includes managed memory, whichever is named last.
    if (item == "managed" && layer.memory == MemoryMode::Unified)
      continue;
    if (llvm::errorToBool(layer.setMemory(item.split(':').first)))
      addKnownTargets(item, layer);
  }
}

bool readOffloadOption(OptionReader& reader, SettingsLayer& layer) {
  if (reader.flag({"-cuda", "-Mcuda", "-fcuda"})) {
    layer.cuda = true;
    readGpuList(reader.value(), layer);
  } else if (reader.flag({"-gpu", "-ta", "--offload-arch"})) {
    readGpuList(reader.value(), layer);
  } else if (reader.flag({"-stdpar"})) {
    if (!layer.memory && reader.value() != "multicore")
      layer.memory = MemoryMode::Managed;
  } else if (reader.flag({"-acc", "-fopenacc"}) || reader.choice("-h", "acc")) {
    layer.openAcc = true;
  } else if (reader.flag({"-noacc", "-fno-openacc"}) || reader.choice("-h", "noacc")) {
    layer.openAcc = false;
  } else if (reader.flag({"-mp", "-fopenmp", "-qopenmp", "-fiopenmp"}) || reader.choice("-h", "omp")) {
    layer.openMp = true;
  } else if (reader.flag({"-nomp", "-fno-openmp"}) || reader.choice("-h", "noomp")) {
    layer.openMp = false;
  } else {
    return false;
  }
  return true;
}

bool readFormOption(OptionReader& reader, SettingsLayer& layer) {
  constexpr unsigned extendedLength = 132;
  constexpr unsigned unlimitedLength = 1'000'000;
  if (reader.flag({"-Mfree", "-Mfreeform", "-Mnofixed", "-ffree-form", "-free"}) || reader.choice("-f", "free")) {
    layer.form = SourceForm::Free;
  } else if (reader.flag({"-Mfixed", "-Mnofree", "-Mnofreeform", "-ffixed-form", "-fixed"}) ||
             reader.choice("-f", "fixed")) {
    layer.form = SourceForm::Fixed;
  } else if (reader.flag({"-Mextend", "-extend-source", "-132"})) {
    layer.fixedLineLength = extendedLength;
  } else if (reader.valued({"-ffixed-line-length"})) {
    unsigned length = 0;
    const bool limited = llvm::to_integer(reader.value().ltrim('-'), length, 10) && length > 0;
    layer.fixedLineLength = limited ? length : unlimitedLength;
  } else {
    return false;
  }
  return true;
}

bool readKindOption(OptionReader& reader, SettingsLayer& layer) {
  if (reader.choice("-s", "default64"))
    layer.defaultRealKind = layer.defaultIntegerKind = 8;
  else if (reader.flag({"-r8", "-Mr8", "-fdefault-real-8", "-autodouble"}) || reader.choice("-real-size", "64") ||
           reader.choice("-s", "real64"))
    layer.defaultRealKind = 8;
  else if (reader.flag({"-r4", "-Mnor8"}))
    layer.defaultRealKind = 4;
  else if (reader.flag({"-i8", "-Mi8", "-fdefault-integer-8"}) || reader.choice("-integer-size", "64") ||
           reader.choice("-s", "integer64"))
    layer.defaultIntegerKind = 8;
  else if (reader.flag({"-i4", "-Mi4"}))
    layer.defaultIntegerKind = 4;
  else
    return false;
  return true;
}

/// Only options that change how code is read or optimised, and that take no path.
bool isAllowedClangOption(llvm::StringRef option) {
  static const llvm::Regex allowed("^("
                                   "-std=(c|gnu)\\+\\+[0-9][0-9a-z]|-O[0-3sz]|-Ofast|-w|-pthread|"
                                   "-W[a-z][a-z0-9+=-]+|"
                                   "-f(no-)?(gpu-rdc|fast-math|finite-math-only|exceptions|rtti|openmp|char8_t|"
                                   "signed-char|unsigned-char|ms-extensions|strict-aliasing|unroll-loops|"
                                   "gpu-flush-denormals-to-zero|gpu-defer-diag|gpu-allow-device-init|"
                                   "hip-fp32-correctly-rounded-divide-sqrt|declspec|delayed-template-parsing|"
                                   "operator-names|access-control|sized-deallocation)|"
                                   "-ffp-contract=(on|off|fast)|-f(template|constexpr|bracket)-depth=[0-9]{1,4}|"
                                   "-fconstexpr-steps=[0-9]{1,9}|"
                                   "-m(no-)?(unsafe-fp-atomics|wavefrontsize64|cumode)|"
                                   "--gpu-max-threads-per-block=[0-9]{1,4}"
                                   ")$");
  // Whether a warning stops the user's build does not change what it means.
  return !option.starts_with("-Werror") && allowed.match(option);
}

bool readClangPathOption(OptionReader& reader, SettingsLayer& layer) {
  for (const llvm::StringRef option : {"-isystem", "-iquote", "-idirafter", "-include", "-imacros"}) {
    if (!reader.valued({option}))
      continue;
    // A forced include that is not in the command's folder is looked for along the include path.
    const bool searched = (option == "-include" || option == "-imacros") && !llvm::sys::fs::exists(reader.path());
    layer.clangOptions.push_back(option.str());
    layer.clangOptions.push_back(searched ? reader.value().str() : reader.path());
    // Clang's driver would read it as a response file.
    if (layer.clangOptions.back().starts_with('@'))
      layer.clangOptions.back() = reader.path();
    return true;
  }
  return false;
}

void readOffloadArchitectures(llvm::StringRef list, SettingsLayer& layer) {
  static const llvm::Regex withFeatures("^gfx[0-9a-f]+(:[a-z]+[+-])+$");
  addKnownTargets(list, layer);
  for (const llvm::StringRef target : llvm::split(list, ','))
    if (withFeatures.match(target))
      layer.clangOptions.push_back("--offload-arch=" + target.str());
}

void appendExpanded(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder, FileStore& files,
                    llvm::StringSet<>& seen, std::vector<std::string>& result) {
  constexpr size_t maxResponseFiles = 64;
  for (OptionReader reader(arguments, folder); !reader.done();) {
    // The second is nvcc's spelling, which CMake writes for HIP on NVIDIA.
    if (!reader.valued({"@", "--options-file"})) {
      result.push_back(reader.next().str());
      continue;
    }
    const std::string path = reader.path();
    if (seen.size() >= maxResponseFiles || !seen.insert(path).second)
      continue;
    if (const auto file = files.read(files.idOf(path)))
      appendExpanded(splitCommand((*file)->text().substr((*file)->contentBegin())), folder, files, seen, result);
  }
}

} // namespace

std::vector<std::string> splitCommand(llvm::StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  // Options that are copied from a web page come with no-break spaces.
  llvm::cl::TokenizeGNUCommandLine(llvm::join(llvm::split(command, "\u00A0"), " "), saver, words);
  return {words.begin(), words.end()};
}

std::vector<std::string> expandResponseFiles(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder,
                                             FileStore& files) {
  llvm::StringSet<> seen;
  std::vector<std::string> result;
  appendExpanded(arguments, folder, files, seen, result);
  return result;
}

SettingsLayer readFortranOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder) {
  SettingsLayer layer;
  for (OptionReader reader(arguments, folder); !reader.done();) {
    if (readPreprocessorOption(reader, layer) || readOffloadOption(reader, layer) || readFormOption(reader, layer) ||
        readKindOption(reader, layer))
      continue;
    if (reader.valued({"-isystem"}))
      layer.includeDirs.push_back(reader.path());
    else if (!reader.valued({"-x"}))
      reader.next();
    else if (reader.value() == "cuda")
      layer.cuda = true;
  }
  return layer;
}

SettingsLayer readHipOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder) {
  SettingsLayer layer;
  for (OptionReader reader(arguments, folder); !reader.done();) {
    if (reader.valued({"-include-pch", "-mllvm", "-Xlinker"}) || readPreprocessorOption(reader, layer) ||
        readClangPathOption(reader, layer))
      continue;
    if (reader.valued({"--offload-arch", "--amdgpu-target", "--cuda-gpu-arch"})) {
      readOffloadArchitectures(reader.value(), layer);
      if (reader.value().starts_with("gfx"))
        layer.hip = true;
    } else if (reader.valued({"-x"})) {
      layer.hip = reader.value() == "hip";
    } else if (reader.valued({"-Xclang"})) {
      // CMake names a precompiled header's source as `-Xclang -include -Xclang FILE`.
      if (reader.value() == "-include" && !reader.done() && reader.valued({"-Xclang"}))
        layer.clangOptions.insert(layer.clangOptions.end(), {"-include", reader.path()});
    } else if (reader.valued({"--std", "-std"})) {
      if (std::string option = "-std=" + reader.value().str(); isAllowedClangOption(option))
        layer.clangOptions.push_back(std::move(option));
    } else if (isAllowedClangOption(reader.next())) {
      layer.clangOptions.push_back(reader.value().str());
    } else if (!layer.hip && llvm::sys::path::filename(reader.value()) == "hipcc") {
      layer.hip = true;
    }
  }
  return layer;
}

} // namespace gpuls
