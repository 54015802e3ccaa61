#pragma once

#include "analysis/project/build/cmake/run.h"

namespace gpuls::build::cmake {

using Handler = void (*)(Run&, const Call&);
/// By name in lower case. A command that has no bearing on how sources are compiled has a null handler.
using CommandTable = llvm::StringMap<Handler>;

const CommandTable& builtinCommands();
void runUnknownCommand(Run& run, const Call& call);

void addVariableCommands(CommandTable& table);
void addListCommand(CommandTable& table);
void addStringCommand(CommandTable& table);
void addMathCommand(CommandTable& table);
void addFileCommands(CommandTable& table);
void addPathCommands(CommandTable& table);
void addProjectCommands(CommandTable& table);
void addIncludeCommands(CommandTable& table);
void addTargetCommands(CommandTable& table);
void addPropertyCommands(CommandTable& table);
void addPackageCommands(CommandTable& table);
void addProbeCommands(CommandTable& table);

/// Puts a value in the cache, unless the user or the project has.
void setUnlessCached(Run& run, const std::string& name, Text value);
/// The variables that CMake has before it reads a project.
void setPlatformVariables(Run& run);
/// Keeps what the commands of the current folder's targets need of its variables.
void keepDirectoryVariables(Run& run);
/// Whether a package that was looked for is likely to have set the variable.
bool isPackageResult(const Model& model, llvm::StringRef variable);
/// Whether the variable's name starts with that of such a package.
bool isNamedForPackage(const Model& model, llvm::StringRef variable);
void findPackage(Run& run, const Call& call);
Target& addTarget(Run& run, llvm::StringRef name, llvm::StringRef type, Location place);
Text replaceMatches(Run& run, llvm::StringRef pattern, const Text& replacement, const Text& text);
/// With LF for CRLF. Null unless the file is the project's own.
std::optional<Text> contentOf(Run& run, const Text& name);
/// Null if it is not set.
std::optional<Text> propertyOfTarget(const Target& target, llvm::StringRef name);

} // namespace gpuls::build::cmake
