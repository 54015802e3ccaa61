#include "analysis/fortran/flow/gpu_model.h"

#include "analysis/fortran/edit/statement_editor.h"
#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/storage_size.h"

namespace gpuls::fortran {
namespace {

gpu::Shape describeShape(const ParsedFile& file, const Action& launch, const Value& operand,
                         const KnownValues& values) {
  gpu::Shape shape{.location = file.locate(launch.index, operand.span)};
  if (file.source->statements[launch.index].isVerbatim(operand.span))
    shape.text = StatementEditor(file, launch.index).written(operand.span);
  const Value& resolved = *values.resolve({&operand, &launch}).value;
  const size_t written = resolved.kind == ValueKind::Tuple         ? resolved.operands.size()
                         : resolved.type.is(TypeCategory::Integer) ? 1
                                                                   : shape.extents.size();
  for (auto [axis, extent] : llvm::enumerate(shape.extents))
    extent = axis < written ? integerOf(values.evaluate(values.extent({&operand, &launch}, axis))) : 1;
  return shape;
}

void describeBounds(const Symbol& procedure, gpu::Kernel& kernel) {
  const Scope& scope = *procedure.scope;
  const ParsedFilePtr file = scope.space == Space::Kernel ? scope.unit->syntax() : nullptr;
  const auto* header = file ? file->statements[scope.begin]->as<ProcedureHeader>() : nullptr;
  if (!header)
    return;
  if (!procedure.launchBounds.empty()) {
    kernel.launchBound = procedure.launchBounds.front()->integer();
    kernel.launchBoundLocation = file->locate(scope.begin, procedure.launchBounds.front()->span);
  } else if (file->source->statements[scope.begin].isVerbatim(header->keyword)) {
    kernel.launchBoundInsertion = file->locate(scope.begin, header->keyword);
    kernel.launchBoundInsertion.span.end = kernel.launchBoundInsertion.span.begin;
    kernel.launchBoundKeyword = StatementEditor(*file, scope.begin).cased("launch_bounds");
  }
}

bool isDynamicShared(const Symbol& symbol) {
  if (symbol.memory != Memory::Shared || symbol.isDummy || symbol.has(Attribute::CrayPointee) ||
      isBadlyDeclared(symbol))
    return false;
  const auto varies = [](const Value* bound) {
    return bound && !bound->integer() && contains(*bound, [](const Value& part) {
             return part.kind == ValueKind::Object && part.symbol->kind == SymbolKind::Variable &&
                    !part.symbol->doubtful;
           });
  };
  return symbol.shape == Shape::AssumedSize || llvm::any_of(symbol.bounds, [&](const Bounds& bounds) {
           return varies(bounds.lower) || varies(bounds.upper);
         });
}

} // namespace

bool usesDynamicShared(const Symbol& kernel, const Symbol& local, FileFlow& flow) {
  const Summary* summary = kernel.space == Space::Kernel && isDynamicShared(local) ? flow.summaryOf(kernel) : nullptr;
  return summary && summary->uses(local);
}

const Body* bodyOf(const Symbol& procedure, const FileAnalysis& analysis) {
  const auto body = llvm::find_if(analysis.bodies, [&](const Body& each) { return each.scope == procedure.scope; });
  return body != analysis.bodies.end() ? &*body : nullptr;
}

std::vector<const Symbol*> localsOf(const Symbol& procedure, const FileAnalysis& analysis) {
  std::vector<const Symbol*> locals = procedure.scope->declared;
  for (const Scope& scope : analysis.facts.scopes)
    if (scope.kind == ScopeKind::Block && &scope.enclosingUnit() == procedure.scope)
      llvm::append_range(locals, scope.declared);
  return locals;
}

gpu::Kernel describeKernel(const Symbol& procedure, const FileAnalysis& analysis, FileFlow& flow) {
  gpu::Kernel kernel{.name = procedure.spelling.str(), .location = procedure.location};
  if (!procedure.scope)
    return kernel;
  describeBounds(procedure.interface && procedure.interface->scope ? *procedure.interface : procedure, kernel);
  for (const Symbol* symbol : localsOf(procedure, analysis)) {
    if (symbol->kind != SymbolKind::Variable || symbol->isDummy || symbol->has(Attribute::CrayPointee) ||
        isBadlyDeclared(*symbol))
      continue;
    const auto variable = [&](std::optional<int64_t> bytes) {
      return gpu::Variable{symbol->spelling.str(), symbol->location, static_cast<uint64_t>(bytes.value_or(0))};
    };
    if (const auto bytes = byteSize(*symbol); bytes && symbol->memory == Memory::Shared)
      kernel.sharedVariables.push_back(variable(bytes));
    else if (bytes && symbol->rank > 0 && symbol->memory == Memory::Device)
      kernel.localArrays.push_back(variable(bytes));
    else if (!kernel.dynamicShared && usesDynamicShared(procedure, *symbol, flow))
      kernel.dynamicShared = variable(elementBytes(*symbol));
  }
  return kernel;
}

gpu::Launch describeLaunch(const ParsedFile& file, const Action& launch, const KnownValues& values) {
  const auto* call = launch.syntax->as<Executable>();
  gpu::Launch model{.location = call ? file.locate(launch.index, call->chevrons) : file.locate(launch.index)};
  const ValueList chevrons = launch.controls;
  if (chevrons.size() < 2)
    return model;
  model.grid = describeShape(file, launch, *chevrons[0], values);
  model.block = describeShape(file, launch, *chevrons[1], values);
  if (chevrons.size() > 2 && chevrons[2]->kind != ValueKind::Keyword) {
    model.dynamicBytes = integerOf(values.evaluate({chevrons[2], &launch}));
    model.dynamicBytesLocation = file.locate(launch.index, chevrons[2]->span);
  }
  return model;
}

const Symbol* launchedKernel(const Action& launch) {
  const Call* call = isLaunch(launch) ? launch.operands.front()->call : nullptr;
  const Symbol* kernel = !call ? nullptr : call->definition ? call->definition : call->procedure ? call->procedure->interface : nullptr;
  // The target of a pointer or a dummy need not be the procedure that lends its interface.
  const bool indirect =
      call && call->procedure && (call->procedure->isDummy || call->procedure->has(Attribute::Pointer));
  return kernel && kernel->space == Space::Kernel && !indirect ? kernel : nullptr;
}

const Symbol* kernelDummyOf(const Call& launch, const Symbol& kernel, const Argument& argument) {
  const SymbolList bound = launch.procedure ? launch.procedure->interface->dummies : kernel.dummies;
  // After MODULE PROCEDURE, the dummies are those of the interface.
  const SymbolList own = kernel.interface->dummies;
  const size_t position = llvm::find(bound, argument.dummy) - bound.begin();
  return argument.dummy && position < own.size() ? own[position] : nullptr;
}

} // namespace gpuls::fortran
