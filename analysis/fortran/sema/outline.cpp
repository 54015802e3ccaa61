#include "analysis/fortran/sema/outline.h"

#include "analysis/fortran/sema/interface_hash.h"
#include "analysis/fortran/sema/unit.h"
#include "analysis/fortran/source/library_includes.h"

#include <llvm/ADT/Hashing.h>

namespace gpuls::fortran {
namespace {

void depend(UnitOutline& unit, Name module, bool intrinsic, bool nonIntrinsic = false) {
  if (module &&
      llvm::none_of(unit.dependencies, [&](const UnitOutline::Dependency& known) { return known.module == module; }))
    unit.dependencies.push_back({module, intrinsic, nonIntrinsic});
}

bool opensSeparateProcedure(const Statement& statement) {
  const auto* header = statement.as<ProcedureHeader>();
  return statement.kind == StatementKind::ModuleProcedure || (header && header->findPrefix(Attribute::Module));
}

UnitOutline outlineOf(const ParsedFile& file, const UnitExtent& extent, bool builtin) {
  const Statement& header = *file.statements[extent.begin];
  UnitOutline unit{extent, extent.hasHeader ? header.name.name : Name()};
  const auto* submodule = header.as<Submodule>();
  if (unit.isModule())
    for (const StatementIndex index : file.children(extent.begin))
      if (opensSeparateProcedure(*file.statements[index]))
        unit.separateProcedures.push_back(
            submoduleKey(submodule ? submodule->ancestor.name : unit.name, file.statements[index]->name.name));
  if (unit.name && (isProcedure(extent.construct) || extent.construct == Construct::BlockData))
    unit.externals.push_back(unit.name);
  if (submodule) {
    unit.name = submoduleKey(submodule->ancestor.name, header.name.name);
    depend(unit, submoduleKey(submodule->ancestor.name, submodule->parent.name), /*intrinsic=*/false);
  }
  llvm::hash_code hash = interfaceHashOf(file, extent);
  bool mayRunOnDevice = file.cuda || !file.inactiveCuda.mentions.empty();
  for (StatementIndex index = extent.begin; index < extent.end; ++index) {
    const Statement& statement = *file.statements[index];
    if (const auto* use = statement.as<Use>())
      depend(
          unit, use->name.name, use->intrinsic,
          file.source->statements[index].text.take_front(use->name.span.begin).contains_insensitive("non_intrinsic"));
    if (statement.kind == StatementKind::MissingInclude)
      if (const llvm::StringRef module = moduleForInclude(file.source->statements[index].text); !module.empty())
        depend(unit, Name::of(module), /*intrinsic=*/true);
    mayRunOnDevice |= statement.usesCuda || (statement.error && statement.as<ProcedureHeader>());
    if (statement.kind == StatementKind::Entry && statement.name && isProcedure(extent.construct))
      unit.externals.push_back(statement.name.name);
  }
  for (const InactiveBranch& branch : file.source->inactiveBranchesWithin(extent.begin, extent.end)) {
    for (const llvm::StringRef line : linesOf(file, branch)) {
      depend(unit, moduleUsedBy(line), /*intrinsic=*/true);
      hash = llvm::hash_combine(hash, line);
    }
  }
  if (mayRunOnDevice && !builtin)
    depend(unit, deviceModuleName(), /*intrinsic=*/true);
  unit.interfaceHash = llvm::hash_combine(hash, mayRunOnDevice);
  return unit;
}

} // namespace

std::vector<UnitOutline> outlineOf(const ParsedFile& file, bool builtin) {
  std::vector<UnitOutline> units;
  units.reserve(file.nesting.units.size());
  for (const UnitExtent& extent : file.nesting.units)
    units.push_back(outlineOf(file, extent, builtin));
  return units;
}

} // namespace gpuls::fortran
