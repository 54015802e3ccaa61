#include "analysis/fortran/slice/procedure_writer.h"

#include "analysis/fortran/sema/storage_size.h"
#include "analysis/fortran/slice/statement_writer.h"

namespace gpuls::fortran::slicing {
namespace {

constexpr unsigned addressBytes = 8;

std::string prefixOf(const Symbol& procedure) {
  if (procedure.has(Attribute::Elemental))
    return procedure.has(Attribute::Impure) ? "impure elemental " : "elemental ";
  return procedure.attributes.hasAny({Attribute::Pure, Attribute::Simple}) ? "pure " : "";
}

std::string headerOf(const Symbol& procedure, const std::string& name, Locals& locals) {
  Words dummies;
  for (const Symbol* dummy : procedure.dummies) {
    if (!dummy)
      throw Obstacle(text("'{0}' has an alternate return", procedure.spelling));
    dummies.push_back(locals.nameDummy(*dummy));
  }
  const std::string result = procedure.result ? text(" result({0})", locals.name(*procedure.result)) : "";
  // Nothing calls a kernel, and a pure one may do what flang forbids in a pure procedure.
  return text("{0}{1} {2}({3}){4}", procedure.space == Space::Kernel ? "" : prefixOf(procedure),
              procedure.result ? "function" : "subroutine", name, commaList(dummies), result);
}

void countParameters(Slice& slice, SymbolList dummies) {
  for (const Symbol* dummy : dummies) {
    if (dummy && dummy->has(Attribute::Value))
      addParameter(slice, byteSize(*dummy).value_or(addressBytes), alignmentOf(dummy->type));
    else
      addAddressParameter(slice, dummy && dummy->shape >= Shape::AssumedShape);
  }
}

} // namespace

void addParameter(Slice& slice, uint64_t bytes, unsigned alignment) {
  slice.parameterBytes = llvm::alignTo(slice.parameterBytes, std::max(alignment, 1U)) + bytes;
}

void addAddressParameter(Slice& slice, bool hasDescriptor) {
  addParameter(slice, addressBytes, addressBytes);
  if (hasDescriptor) {
    slice.parameterBytes += addressBytes;
    slice.descriptorBytes += addressBytes;
  }
}

Lines writeProcedure(SliceModule& module, const BodyFinder::Definition& definition) {
  const Scope& scope = *definition.body->scope;
  const Symbol& procedure = *scope.symbol;
  const Symbol& interface = procedure.interface ? *procedure.interface : procedure;
  const std::string name = module.nameOf(procedure);
  module.slice().code.push_back({definition.analysis, scope.begin, scope.end});
  if (scope.space == Space::Kernel)
    countParameters(module.slice(), interface.dummies);
  if (scope.open)
    throw Obstacle(text("a part of '{0}' is missing or cannot be read", procedure.spelling));

  if (llvm::any_of(procedure.launchBounds, [](const Value* bound) { return !bound->unwrapped().integer(); }))
    throw Obstacle("the values of its launch bounds are not known");

  const auto owns = [&](const Symbol& symbol) {
    const Scope* unit = symbol.owner ? &symbol.owner->enclosingUnit() : nullptr;
    return (unit == &scope || unit == interface.scope) && !symbol.has(Attribute::Common);
  };
  Locals locals(module, *definition.analysis, owns, [&](const Symbol& symbol) { return module.global(symbol); });
  const std::string header = headerOf(interface, name, locals);
  const Lines body = StatementWriter(*definition.analysis, locals).write(definition.body->actions);

  Lines lines{{header, {definition.analysis, scope.begin, scope.begin + 1}}};
  llvm::append_range(lines, locals.takeOpening(nullptr));
  llvm::append_range(lines, body);
  lines.push_back(
      {interface.result ? "end function" : "end subroutine", {definition.analysis, scope.end - 1, scope.end}});
  return lines;
}

Lines writeInterface(SliceModule& module, const FileAnalysis& analysis, const Symbol& procedure,
                     const std::string& name) {
  Locals locals(
      module, analysis, [&](const Symbol& symbol) { return symbol.owner == procedure.scope; },
      [&](const Symbol& symbol) { return module.global(symbol); });
  Lines lines{{"abstract interface"}, {headerOf(procedure, name, locals)}, {"import"}};
  for (const Line& line : locals.takeDeclarations())
    lines.push_back({line.text});
  llvm::append_range(lines, Lines{{"end"}, {"end interface"}});
  return lines;
}

} // namespace gpuls::fortran::slicing
