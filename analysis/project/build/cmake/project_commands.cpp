// The project: its platform, its languages and their compilers.

#include "analysis/project/build/cmake/commands.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::build::cmake {
namespace {

/// The user's choice, else the compiler that the project names, else the default.
const Toolchain& chooseToolchain(Run& run) {
  if (const Toolchain* chosen = findToolchain(run.variables.str(compilerSetting)))
    return *chosen;
  const Toolchain* named = toolchainNamedIn(nameOf(run.variables.str("CMAKE_Fortran_COMPILER")));
  return named ? *named : toolchains().front();
}

struct Compiler {
  llvm::StringRef id, version, program;
};

Compiler compilerOf(Run& run, Lang lang) {
  if (lang == Lang::Hip)
    return {"Clang", "19.0.0", "clang++"};
  if (lang == Lang::Cuda)
    return {"NVIDIA", "12.9.86", "nvcc"};
  const Toolchain& fortran = *run.model.toolchain;
  if (lang == Lang::Fortran)
    return {fortran.id, fortran.version, fortran.program};
  const llvm::StringRef named = nameOf(run.variables.str(("CMAKE_" + spellingOf(lang) + "_COMPILER").str()));
  if (named == "hipcc" || named.contains("clang"))
    return {"Clang", "19.0.0", named};
  const Toolchain& family = run.model.isEnabled(Lang::Fortran) ? fortran : *findToolchain("GNU");
  return {family.cId, family.cVersion, lang == Lang::C ? family.cProgram : family.cxxProgram};
}

void setInitialFlags(Run& run, Lang lang, llvm::StringRef id, Location place) {
  const std::string prefix = ("CMAKE_" + spellingOf(lang) + "_FLAGS").str();
  const Toolchain* own = findToolchain(id);
  const Toolchain& flags = own ? *own : *findToolchain("GNU");
  const std::pair<llvm::StringRef, llvm::StringRef> configurations[] = {{"", ""},
                                                                        {"_DEBUG", flags.debug},
                                                                        {"_RELEASE", flags.release},
                                                                        {"_RELWITHDEBINFO", flags.releaseWithDebug},
                                                                        {"_MINSIZEREL", flags.smallest}};
  for (auto [suffix, options] : configurations) {
    if (lang != Lang::Fortran)
      options.consume_back(" -Mbounds");
    Text value = run.valueOf(prefix + suffix.str() + "_INIT");
    if (lang == Lang::Fortran && suffix.empty())
      value = join({run.model.environment.get("FFLAGS"), value}, " ");
    if (value.str().trim().empty())
      value = {};
    else
      value.append(" ");
    value.append(options, place);
    if (lang != Lang::Fortran && !suffix.empty() && suffix != "_DEBUG")
      value.append(" -DNDEBUG", place);
    setUnlessCached(run, prefix + suffix.str(), std::move(value));
  }
}

void enable(Run& run, Lang lang, Location place) {
  if (run.model.isEnabled(lang))
    return;
  if (lang == Lang::Fortran)
    run.model.toolchain = &chooseToolchain(run);
  run.model.languages[static_cast<size_t>(lang)] = place;
  const Compiler compiler = compilerOf(run, lang);
  const std::string prefix = ("CMAKE_" + spellingOf(lang) + "_COMPILER").str();
  Text id(compiler.id);
  if (lang == Lang::Fortran)
    id.setting = run.offers.declare(compilerSetting);
  // In the cache, so that a language which a function or a subfolder enables is known everywhere.
  setUnlessCached(run, prefix, id.rewritten(compiler.program));
  setUnlessCached(run, prefix + "_ID", id);
  setUnlessCached(run, prefix + "_VERSION", Text(compiler.version));
  setUnlessCached(run, prefix + "_LOADED", Text("1"));
  setUnlessCached(run, prefix + "_WORKS", Text("TRUE"));
  if (id == "GNU")
    setUnlessCached(run,
                    lang == Lang::Fortran ? "CMAKE_COMPILER_IS_GNUG77"
                    : lang == Lang::C     ? "CMAKE_COMPILER_IS_GNUCC"
                                          : "CMAKE_COMPILER_IS_GNUCXX",
                    Text("1"));
  if (lang == Lang::Fortran)
    setUnlessCached(run, prefix + "_SUPPORTS_F90", Text("1"));
  if (lang == Lang::Hip)
    setUnlessCached(run, "CMAKE_HIP_PLATFORM", Text("amd"));
  // CMake asks the machine's GPU.
  if (const std::string name = ("CMAKE_" + spellingOf(lang) + "_ARCHITECTURES").str();
      lang >= Lang::Hip && !run.variables.find(name))
    run.variables.setInCache(name, {Text(unknown), true});
  setInitialFlags(run, lang, id, place);
  run.model.globalProperties["ENABLED_LANGUAGES"].appendItem(Text(spellingOf(lang)));
}

/// Returns whether a language is named.
bool enableAll(Run& run, const Call& call, size_t first) {
  bool namesOne = call.has("NONE") || call.has("LANGUAGES") || call.has("ASM");
  // Fortran comes first, since its compiler decides on the others.
  for (const Lang lang : allLangs) {
    if (call.indexOf(spellingOf(lang), first) < call.size()) {
      enable(run, lang, call.place);
      namesOne = true;
    }
  }
  return namesOne;
}

void project(Run& run, const Call& call) {
  const std::string name = call[0].str().str();
  const bool isTop = !run.directory->parent;
  const auto define = [&](const std::string& suffix, const Text& value) {
    run.set("PROJECT_" + suffix, value);
    run.set(name + "_" + suffix, value);
    if (isTop)
      run.set("CMAKE_PROJECT_" + suffix, value);
  };
  define("NAME", call[0]);
  define("IS_TOP_LEVEL", Text(isTop ? "ON" : "OFF"));
  for (const auto& [suffix, folder] :
       {std::pair("SOURCE_DIR", run.directory->source), {"BINARY_DIR", run.directory->binary}}) {
    define(suffix, Text(folder));
    run.variables.setInCache(name + "_" + suffix, {Text(folder), true});
  }
  define("DESCRIPTION", call.after("DESCRIPTION"));
  define("HOMEPAGE_URL", call.after("HOMEPAGE_URL"));
  const Text& version = call.after("VERSION");
  define("VERSION", version);
  llvm::StringRef rest = version;
  for (const char* part : {"VERSION_MAJOR", "VERSION_MINOR", "VERSION_PATCH", "VERSION_TWEAK"}) {
    define(part, version.rewritten(isKnown(version) ? rest.split('.').first : unknown));
    rest = rest.split('.').second;
  }
  Text buildType;
  buildType.setting = run.offers.declare("CMAKE_BUILD_TYPE");
  setUnlessCached(run, "CMAKE_BUILD_TYPE", buildType);
  if (const Text* file = run.variables.find("CMAKE_TOOLCHAIN_FILE");
      file && !file->empty() && !std::exchange(run.model.hasReadToolchainFile, true))
    run.invoke({"include", call.place, {*file}});
  if (!enableAll(run, call, 1)) {
    enable(run, Lang::C, call.place);
    enable(run, Lang::Cxx, call.place);
  }
}

void setPolicies(Run& run, const Call& call) {
  if (call[0] == "GET")
    return run.set(call[2], "NEW");
  if (call[0] == "VERSION") {
    const auto [oldest, newest] = call[1].str().split("...");
    run.policyVersion = (newest.empty() ? oldest : newest).take_front(16);
  } else if (call[0] == "SET" && call[1] == "CMP0077" && call[2] == "NEW" && !run.hasPolicyOf("3.13")) {
    run.policyVersion = "3.13";
  }
}

/// Projects often keep their options for the GPU, or their macros, in the flags of one build type.
void offerBuildTypes(Run& run) {
  const Text* current = run.variables.find("CMAKE_BUILD_TYPE");
  const std::optional<Location>& enabledAt = run.model.languages[static_cast<size_t>(Lang::Fortran)];
  if (!current || !enabledAt)
    return;
  for (const llvm::StringRef type : {"Release", "Debug"}) {
    const Text* flags = run.variables.find("CMAKE_Fortran_FLAGS_" + type.upper());
    if (!flags || current->str().equals_insensitive(type))
      continue;
    const bool isCMakesOwn = flags->origin() == enabledAt && flags->slice(flags->size() - 1).origin() == enabledAt;
    if (flags->str().contains("-D") || (current->empty() && type == "Release" && !flags->empty() && !isCMakesOwn))
      run.offers.offer(*current, type);
  }
}

} // namespace

void setUnlessCached(Run& run, const std::string& name, Text value) {
  if (!run.variables.findInCache(name))
    run.variables.setInCache(name, {std::move(value), true});
}

void setPlatformVariables(Run& run) {
  constexpr llvm::StringLiteral platform =
      "CMAKE_VERSION=3.31.6 CMAKE_MAJOR_VERSION=3 CMAKE_MINOR_VERSION=31 CMAKE_PATCH_VERSION=6 UNIX=1 LINUX=1 "
      "CMAKE_HOST_UNIX=1 CMAKE_HOST_LINUX=1 CMAKE_SYSTEM_NAME=Linux CMAKE_HOST_SYSTEM_NAME=Linux CMAKE_SYSTEM=Linux "
      "CMAKE_SYSTEM_PROCESSOR=x86_64 CMAKE_HOST_SYSTEM_PROCESSOR=x86_64 CMAKE_SIZEOF_VOID_P=8 CMAKE_COMMAND=cmake "
      "CMAKE_CTEST_COMMAND=ctest CMAKE_MAKE_PROGRAM=make CMAKE_CROSSCOMPILING=FALSE CMAKE_DL_LIBS=dl "
      "CMAKE_INSTALL_PREFIX=/usr/local CMAKE_FILES_DIRECTORY=/CMakeFiles CMAKE_CFG_INTDIR=. "
      "CMAKE_SHARED_LIBRARY_PREFIX=lib CMAKE_SHARED_LIBRARY_SUFFIX=.so CMAKE_STATIC_LIBRARY_PREFIX=lib "
      "CMAKE_STATIC_LIBRARY_SUFFIX=.a";
  for (const llvm::StringRef assignment : llvm::split(platform, ' '))
    setUnlessCached(run, assignment.split('=').first.str(), Text(assignment.split('=').second));
  setUnlessCached(run, "CMAKE_GENERATOR", Text("Unix Makefiles"));
  for (const char* name : {"CMAKE_ROOT", "CMAKE_SYSTEM_VERSION"})
    setUnlessCached(run, name, Text(unknown));
  run.variables.set("CMAKE_SOURCE_DIR", Text(run.disk.top()));
  run.variables.set("CMAKE_HOME_DIRECTORY", Text(run.disk.top()));
  run.variables.set("CMAKE_BINARY_DIR", Text(run.disk.buildFolder()));
  run.model.toolchain = &chooseToolchain(run);
  // A user chooses the compiler by its program, which the project may look at before it enables Fortran.
  if (const Text* id = run.variables.find(compilerSetting))
    setUnlessCached(run, "CMAKE_Fortran_COMPILER", id->rewritten(run.model.toolchain->program));
}

void keepDirectoryVariables(Run& run) {
  if (run.directory->targets.empty() && run.directory->parent)
    return;
  offerBuildTypes(run);
  const auto keep = [&](const std::string& name) {
    if (const Text* value = run.variables.find(name))
      run.directory->variables[name] = *value;
  };
  for (const char* name : {"CMAKE_BUILD_TYPE", "CMAKE_INCLUDE_CURRENT_DIR"})
    keep(name);
  const std::string configuration = "_FLAGS_" + run.variables.str("CMAKE_BUILD_TYPE").upper();
  for (const Lang lang : allLangs)
    if (run.model.isEnabled(lang))
      for (const llvm::StringRef suffix :
           {"_COMPILER", "_COMPILER_ID", "_COMPILER_VERSION", "_FLAGS", configuration.c_str()})
        keep(("CMAKE_" + spellingOf(lang) + suffix).str());
}

void addProjectCommands(CommandTable& table) {
  table["project"] = project;
  table["enable_language"] = [](Run& run, const Call& call) { enableAll(run, call, 0); };
  table["cmake_minimum_required"] = table["cmake_policy"] = setPolicies;
  table["message"] = [](Run& run, const Call& call) {
    run.plan.isRefused |= (call[0] == "FATAL_ERROR" || call[0] == "SEND_ERROR") && !run.variables.isGuessing();
  };
}

} // namespace gpuls::build::cmake
