#include "analysis/project/settings/compiler_options.h"

#include "analysis/project/settings/compiler_identity.h"
#include "analysis/project/settings/target_options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace gpuls {
namespace {

void readPreprocessorList(const OptionReader& outer, SettingsLayer& layer);

bool readPreprocessorOption(OptionReader& reader, SettingsLayer& layer) {
  if (reader.valued({"-D", "--define-macro"}))
    llvm::consumeError(layer.define(reader.value()));
  else if (reader.valued({"-U", "--undefine-macro"}))
    llvm::consumeError(layer.undefine(reader.value()));
  else if (reader.valued({"-I", "--include-directory", "--include-path"}))
    layer.includeDirs.push_back(reader.path());
  else if (reader.valued({"-Wp,", "-WF,"}))
    readPreprocessorList(reader, layer);
  else
    return false;
  return true;
}

/// The options in `-Wp,-DA,-UB`, which XL Fortran spells `-WF,`.
void readPreprocessorList(const OptionReader& outer, SettingsLayer& layer) {
  std::vector<std::string> options;
  for (const llvm::StringRef option : llvm::split(outer.value(), ','))
    options.push_back(option.str());
  for (OptionReader reader(options, outer.folder()); !reader.done();)
    if (!readPreprocessorOption(reader, layer))
      reader.next();
}

void readMemoryItem(llvm::StringRef item, SettingsLayer& layer) {
  // Unified memory includes managed memory, whichever is named last.
  const bool isUnified = layer.memory == MemoryMode::Unified;
  if (item == "nomanaged" && !isUnified)
    layer.memory = MemoryMode::Separate;
  else if (item == "nounified" && isUnified)
    layer.memory.reset();
  else if (item != "managed" || !isUnified)
    llvm::consumeError(layer.setMemory(item));
}

/// The list after `-gpu=`, `-Mcuda=` or `-ta=`.
void readGpuList(llvm::StringRef list, SettingsLayer& layer) {
  for (llvm::StringRef item : llvm::split(list, ',')) {
    item.consume_front("tesla:") || item.consume_front("nvidia:") || item.consume_front("mem:");
    if (unsigned count = 0; item.consume_front("maxregcount:") && llvm::to_integer(item, count, 10))
      layer.maxRegisters = count;
    else if (item.starts_with("cc") || item.starts_with("sm_"))
      layer.addBuildTarget(item.split(':').first);
    else
      readMemoryItem(item.split(':').first, layer);
  }
}

/// The list after Cray's `-h`.
void readCrayList(llvm::StringRef list, SettingsLayer& layer) {
  for (const llvm::StringRef item : llvm::split(list, ',')) {
    if (item == "acc" || item == "noacc")
      layer.openAcc = item == "acc";
    else if (item == "omp" || item == "noomp")
      layer.openMp = item == "omp";
  }
}

bool readOffloadOption(OptionReader& reader, SettingsLayer& layer) {
  if (reader.flag({"-cuda", "-Mcuda", "-fcuda"})) {
    layer.cuda = true;
    readGpuList(reader.value(), layer);
  } else if (reader.flag({"-gpu", "-ta"})) {
    readGpuList(reader.value(), layer);
  } else if (reader.flag({"-stdpar"})) {
    if (!layer.memory && reader.value() != "multicore")
      layer.memory = MemoryMode::Managed;
  } else if (reader.flag({"-fopenmp-force-usm"})) {
    layer.memory = MemoryMode::Unified;
  } else if (reader.flag({"-acc", "-fopenacc"})) {
    layer.openAcc = true;
  } else if (reader.flag({"-noacc", "-fno-openacc"})) {
    layer.openAcc = false;
  } else if (reader.flag({"-mp", "-fopenmp", "-qopenmp", "-fiopenmp", "-openmp"}) || reader.choice("-qsmp", "omp")) {
    layer.openMp = true;
  } else if (reader.flag({"-nomp", "-fno-openmp"})) {
    layer.openMp = false;
  } else if (reader.valued({"-h"})) {
    readCrayList(reader.value(), layer);
  } else {
    return false;
  }
  return true;
}

bool readFormOption(OptionReader& reader, SettingsLayer& layer) {
  constexpr unsigned standardLength = 72;
  constexpr unsigned extendedLength = 132;
  constexpr unsigned unlimitedLength = 1'000'000;
  // As in XL Fortran's `-qfixed=132` and Cray's `-N 132`.
  const auto readLength = [&] {
    if (unsigned length = 0; llvm::to_integer(reader.value(), length, 10) && length >= standardLength)
      layer.fixedLineLength = length;
  };
  if (reader.flag({"-Mfree", "-Mfreeform", "-Mnofixed", "-ffree-form", "-free", "-FR", "-qfree"}) ||
      reader.choice("-f", "free")) {
    layer.form = SourceForm::Free;
  } else if (reader.flag({"-Mfixed", "-Mnofree", "-Mnofreeform", "-ffixed-form", "-fixed", "-FI", "-qfixed"}) ||
             reader.choice("-f", "fixed")) {
    layer.form = SourceForm::Fixed;
    readLength();
  } else if (reader.valued({"-N"})) {
    readLength();
  } else if (reader.flag({"-Mextend", "-extend-source", "-extend_source", "-132"})) {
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

bool readSaveOption(OptionReader& reader, SettingsLayer& layer) {
  if (reader.flag({"-Msave", "-fno-automatic", "-save", "-qsave"}))
    layer.savesLocals = true;
  else if (reader.flag({"-Mnosave", "-fautomatic", "-nosave", "-qnosave"}))
    layer.savesLocals = false;
  else
    return false;
  return true;
}

bool readKindOption(OptionReader& reader, SettingsLayer& layer) {
  if (reader.choice("-s", "default64"))
    layer.defaultRealKind = layer.defaultIntegerKind = 8;
  else if (reader.flag({"-freal-4-real-8"}) || reader.choice("-qautodbl", "dbl4"))
    std::tie(layer.defaultRealKind, layer.promotesReal4) = std::pair(8, true);
  else if (reader.flag({"-r8", "-Mr8", "-fdefault-real-8", "-autodouble", "-double"}) ||
           reader.choice("-real-size", "64") || reader.choice("-real_size", "64") || reader.choice("-s", "real64") ||
           reader.choice("-qrealsize", "8"))
    layer.defaultRealKind = 8;
  else if (reader.flag({"-r4", "-Mnor8"}) || reader.choice("-qrealsize", "4"))
    layer.defaultRealKind = 4;
  else if (reader.flag({"-i8", "-Mi8", "-fdefault-integer-8"}) || reader.choice("-integer-size", "64") ||
           reader.choice("-integer_size", "64") || reader.choice("-s", "integer64") || reader.choice("-qintsize", "8"))
    layer.defaultIntegerKind = 8;
  else if (reader.flag({"-i4", "-Mi4"}) || reader.choice("-qintsize", "4"))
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

} // namespace

SettingsLayer readFortranOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder) {
  SettingsLayer layer{.compiler = identifyFortranCompiler(arguments)};
  TargetOptions targets;
  std::vector<std::string> moduleFolders;
  for (OptionReader reader(arguments, folder); !reader.done();) {
    if (readPreprocessorOption(reader, layer) || targets.readClangOption(reader) || readOffloadOption(reader, layer) ||
        readFormOption(reader, layer) || readKindOption(reader, layer) || readSaveOption(reader, layer) ||
        reader.valued({"-module-suffix"}))
      continue;
    if (reader.valued({"-isystem"}))
      layer.includeDirs.push_back(reader.path());
    else if (reader.valued({"-module-dir", "-module", "-J", "-qmoddir"}))
      moduleFolders.push_back(reader.path());
    else if (!reader.valued({"-x"}))
      reader.next();
    else if (reader.value() == "cuda")
      layer.cuda = true;
  }
  // A compiler looks for included files there too.
  llvm::append_range(layer.includeDirs, moduleFolders);
  targets.addTo(layer);
  layer.clangOptions.clear();
  return layer;
}

SettingsLayer readHipOptions(llvm::ArrayRef<std::string> arguments, llvm::StringRef folder) {
  SettingsLayer layer;
  TargetOptions targets;
  for (OptionReader reader(arguments, folder); !reader.done();) {
    if (reader.valued({"-include-pch", "-mllvm", "-Xlinker"}) || readPreprocessorOption(reader, layer) ||
        readClangPathOption(reader, layer) || targets.readNvccOption(reader))
      continue;
    if (targets.readClangOption(reader)) {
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
  targets.addTo(layer);
  return layer;
}

} // namespace gpuls
