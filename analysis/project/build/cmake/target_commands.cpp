// Targets, and what they and their folders are compiled with.

#include "analysis/project/build/cmake/commands.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::build::cmake {
namespace {

/// Relative paths start in the current folder. Those in generator expressions are left for later.
Text absoluteItems(Run& run, llvm::ArrayRef<Text> arguments) {
  Text list = join(arguments);
  if (list.str().contains("$<") && arguments.size() == 1)
    return list;
  Text result;
  ptrdiff_t openExpressions = 0;
  for (const Text& item : itemsOf(list)) {
    const llvm::StringRef text = item;
    const bool staysAsIs = openExpressions > 0 || text.starts_with("$<") || text.starts_with("/") || !isKnown(text);
    run.budget.spend(run.directory->source.size());
    result.appendItem(staysAsIs ? item : item.rewritten(run.sourcePath(text)));
    openExpressions += static_cast<ptrdiff_t>(text.count("$<")) - static_cast<ptrdiff_t>(text.count('>'));
  }
  return result;
}

void addItems(Run& run, Text& list, const Text& items, bool atFront) {
  if (items.empty())
    return;
  if (!atFront || list.empty())
    return list.appendItem(items);
  run.budget.spend(list.weight());
  list = join({items, list});
}

void addLibraryOrProgram(Run& run, const Call& call) {
  if (call[1] == "ALIAS") {
    if (Target* aliased = run.model.findTarget(call[2]))
      run.model.targetsByName[call[0]] = aliased;
    return;
  }
  const bool isProgram = call.name.ends_with("executable");
  std::string type = isProgram                                      ? "EXECUTABLE"
                     : isOn(run.variables.str("BUILD_SHARED_LIBS")) ? "SHARED_LIBRARY"
                                                                    : "STATIC_LIBRARY";
  bool isImported = false;
  size_t first = 1;
  for (;; ++first) {
    const llvm::StringRef word = call[first];
    if (llvm::is_contained({"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "UNKNOWN"}, word))
      type = word.str() + "_LIBRARY";
    else if (word == "IMPORTED")
      isImported = true;
    else if (!llvm::is_contained({"GLOBAL", "EXCLUDE_FROM_ALL", "WIN32", "MACOSX_BUNDLE"}, word))
      break;
  }
  Target& target = addTarget(run, call[0], type, call.place);
  target.isImported = isImported;
  target.isCompiled = !isImported && type != "INTERFACE_LIBRARY";
  if (!target.isCompiled)
    return;
  target.properties["SOURCES"] = join(call.from(first));
  for (const llvm::StringRef name : {"COMPILE_OPTIONS", "INCLUDE_DIRECTORIES", "LINK_LIBRARIES"})
    if (const Text& inherited = run.directory->properties.get(name); !inherited.empty())
      run.budget.spend((target.properties[name] = inherited).weight());
  for (const llvm::StringRef variable :
       {"CMAKE_Fortran_FORMAT", "CMAKE_Fortran_PREPROCESS", "CMAKE_Fortran_MODULE_DIRECTORY", "CMAKE_C_STANDARD",
        "CMAKE_C_EXTENSIONS", "CMAKE_CXX_STANDARD", "CMAKE_CXX_EXTENSIONS", "CMAKE_HIP_STANDARD",
        "CMAKE_HIP_EXTENSIONS", "CMAKE_CUDA_STANDARD", "CMAKE_HIP_ARCHITECTURES", "CMAKE_POSITION_INDEPENDENT_CODE"})
    if (const Text* value = run.variables.find(variable))
      run.budget.spend((target.properties[variable.drop_front(6)] = *value).weight());
  if (isOn(run.variables.str("CMAKE_INCLUDE_CURRENT_DIR_IN_INTERFACE")))
    target.properties["INTERFACE_INCLUDE_DIRECTORIES"] =
        Text(run.directory->binary + ";" + run.directory->source, call.place);
}

/// The commands of ROCm's `FindHIP`, which has hipcc compile the marked sources. It passes on the target's macros and
/// include folders, but not its standard.
void addHipccTarget(Run& run, const Call& call) {
  Call plain{call.name, call.place};
  Text flags("-x hip -std=gnu++17", call.place);
  const auto addFlag = [&](const Text& flag) { flags.append(" " + flag.str().str(), flag.origin()); };
  for (const char* variable : {"HIP_HIPCC_FLAGS", "HIP_CLANG_FLAGS"})
    if (const Text* list = run.variables.find(variable))
      llvm::for_each(itemsOf(*list), addFlag);
  llvm::StringRef section;
  for (const Text& argument : call.arguments)
    if (llvm::is_contained({"HIPCC_OPTIONS", "CLANG_OPTIONS", "HCC_OPTIONS", "NVCC_OPTIONS"}, argument.str()))
      section = argument;
    else if (section.empty())
      plain.arguments.push_back(argument);
    else if (section == "HIPCC_OPTIONS" || section == "CLANG_OPTIONS")
      addFlag(argument);
  addLibraryOrProgram(run, plain);
  for (const Text& name : itemsOf(join(plain.from(1))))
    if (const auto source = run.directory->sourceProperties.find(run.sourcePath(name));
        source != run.directory->sourceProperties.end() && isOn(source->second.get("HIP_SOURCE_PROPERTY_FORMAT"))) {
      run.budget.spend(flags.weight());
      source->second["COMPILE_FLAGS"] = flags;
      source->second["LANGUAGE"] = Text("CXX", call.place);
    }
}

/// The items of one PUBLIC, PRIVATE or INTERFACE, as the property holds them.
Text valueFor(Run& run, llvm::StringRef property, llvm::ArrayRef<Text> items) {
  if (property == "SOURCES" && !items.empty() && items[0] == "FILE_SET")
    return {};
  return property == "SOURCES" || property == "INCLUDE_DIRECTORIES" ? absoluteItems(run, items) : join(items);
}

/// `target_sources`, `target_link_libraries` and the like, each of which is named for its property.
void addToTarget(Run& run, const Call& call) {
  const std::string property = call.name.drop_front(llvm::StringRef("target_").size()).upper();
  Target* target = run.model.findTarget(call[0]);
  if (!target) {
    if (property == "SOURCES")
      run.loseSources();
    return;
  }
  size_t begin = 1;
  bool atFront = false;
  for (; call[begin] == "SYSTEM" || call[begin] == "BEFORE" || call[begin] == "AFTER"; ++begin)
    atFront |= call[begin] == "BEFORE";
  const auto isScope = [](llvm::StringRef word) {
    word.consume_front("LINK_");
    return word == "PUBLIC" || word == "PRIVATE" || word == "INTERFACE" || word == "INTERFACE_LIBRARIES";
  };
  while (begin < call.size()) {
    const llvm::StringRef scope = isScope(call[begin]) ? call[begin++].str() : "PUBLIC";
    size_t end = begin;
    while (end < call.size() && !isScope(call[end]))
      ++end;
    const Text items = valueFor(run, property, call.from(begin, end));
    if (!scope.contains("INTERFACE"))
      addItems(run, target->properties[property], items, atFront);
    if (!scope.ends_with("PRIVATE"))
      addItems(run, target->properties["INTERFACE_" + property], items, atFront);
    begin = end;
  }
}

void includeDirectories(Run& run, const Call& call) {
  size_t first = 0;
  while (call[first] == "SYSTEM" || call[first] == "BEFORE" || call[first] == "AFTER")
    ++first;
  const Text folders = absoluteItems(run, call.from(first));
  const bool atFront =
      call.has("BEFORE") || (isOn(run.variables.str("CMAKE_INCLUDE_DIRECTORIES_BEFORE")) && !call.has("AFTER"));
  addItems(run, run.directory->properties["INCLUDE_DIRECTORIES"], folders, atFront);
  for (Target* target : run.directory->targets) {
    run.budget.spend(folders.weight());
    addItems(run, target->properties["INCLUDE_DIRECTORIES"], folders, atFront);
  }
}

/// `-DNAME` or `-DNAME=anything`, rather than several flags in one.
bool isOneDefinition(llvm::StringRef flag) {
  const llvm::StringRef name = flag.substr(2).split('=').first;
  return flag.starts_with("-D") && !name.empty() && llvm::all_of(name, isNameLetter) && !flag.contains(" -");
}

void addDefinitions(Run& run, const Call& call) {
  for (const Text& flag : call.arguments) {
    if (isOneDefinition(flag)) {
      run.directory->properties["COMPILE_DEFINITIONS"].appendItem(flag.rewritten(flag.str().drop_front(2)));
    } else {
      run.directory->otherFlags.append(" ");
      run.directory->otherFlags.append(flag);
    }
  }
}

void removeDefinitions(Run& run, const Call& call) {
  Text& definitions = run.directory->properties["COMPILE_DEFINITIONS"];
  run.budget.spend(call.size() * (definitions.weight() + run.directory->otherFlags.weight()));
  Texts kept = itemsOf(definitions);
  llvm::erase_if(kept, [&](const Text& definition) { return call.has("-D" + definition.str().str()); });
  definitions = join(kept);
  kept = shellWords(run.directory->otherFlags);
  if (std::erase_if(kept, [&](const Text& flag) { return call.has(flag); }) > 0)
    run.directory->otherFlags = join(kept, " ");
}

/// `add_compile_options` and the like, each of which is named for its property.
void addToDirectory(Run& run, const Call& call) {
  llvm::StringRef property = call.name;
  property.consume_front("add_");
  addItems(run, run.directory->properties[property.upper()], join(call.arguments), /*atFront=*/false);
}

} // namespace

Target& addTarget(Run& run, llvm::StringRef name, llvm::StringRef type, Location place) {
  run.budget.spend(16 * sizeof(Text));
  Target& target = run.model.targets.emplace_back(Target{name.str(), run.directory, place});
  target.properties["TYPE"] = Text(type);
  run.directory->targets.push_back(&target);
  run.model.targetsByName[name] = &target;
  return target;
}

void addTargetCommands(CommandTable& table) {
  table["add_library"] = table["add_executable"] = addLibraryOrProgram;
  table["hip_add_library"] = table["hip_add_executable"] = addHipccTarget;
  for (const char* name : {"target_sources", "target_link_libraries", "target_include_directories",
                           "target_compile_definitions", "target_compile_options", "target_compile_features"})
    table[name] = addToTarget;
  for (const char* name : {"add_compile_definitions", "add_compile_options", "link_libraries"})
    table[name] = addToDirectory;
  table["include_directories"] = includeDirectories;
  table["add_definitions"] = addDefinitions;
  table["remove_definitions"] = removeDefinitions;
}

} // namespace gpuls::build::cmake
