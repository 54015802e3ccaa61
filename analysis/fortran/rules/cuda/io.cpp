#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/rules/cuda/families.h"
#include "analysis/fortran/rules/cuda/memory_fixes.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {
namespace {

constexpr Rule deviceDataInHostIo{"device-data-in-host-io", Severity::Error};
constexpr Rule ioInDeviceCode{"io-in-device-code", Severity::Warning};
constexpr Rule cPointerInIo{"c-pointer-in-io", Severity::Error, /*pedantic=*/true};

const Value* specifier(const Action& action, llvm::StringRef keyword, size_t position) {
  const bool positional = position < action.controls.size() && action.controls[position]->kind != ValueKind::Keyword;
  return positional ? action.controls[position] : findKeyword(action.controls, keyword);
}

void checkOnDevice(RuleContext& context, const Action& action) {
  const bool writes = action.kind == StatementKind::Write;
  const Value* unit = specifier(action, "unit", 0);
  const Value* format = specifier(action, "fmt", 1);
  const bool toConsole = writes && unit && unit->kind == ValueKind::Star && format && format->kind == ValueKind::Star;
  const bool mayBeInternal = action.kind != StatementKind::FileOperation && unit && unit->kind != ValueKind::Star &&
                             (!unit->type.known() || unit->type.is(TypeCategory::Character));
  if (action.kind == StatementKind::Print || toConsole || mayBeInternal)
    return;
  const Span keyword = action.syntax->keyword;
  Diagnostic& finding =
      context.report(ioInDeviceCode, action, keyword, "device code has no files and no formats; it can only 'print *'");
  if (const StatementEditor editor = context.editor(action); writes && !action.operands.empty())
    finding.fix(Safety::Unsafe, "Change to 'print *'",
                editor.replace({keyword.begin, action.operands.front()->span.begin}, editor.cased("print *, ")));
}

void checkAddresses(RuleContext& context, const Action& action, const Value& item) {
  if (item.kind == ValueKind::ImpliedDo)
    for (const Value* inner : item.operands.drop_front(4))
      checkAddresses(context, action, *inner);
  const Symbol* type = item.kind == ValueKind::ImpliedDo ? nullptr : item.type.derived;
  if (!type || !type->isBuiltin() || (type->name != "c_ptr" && type->name != "c_devptr"))
    return;
  Diagnostic& finding =
      context.report(cPointerInIo, action, item.span,
                     context.inQuotes(action, item) + " is a " + type->spelling +
                         ", whose components are private, so standard Fortran cannot read or write it");
  if (action.kind == StatementKind::Read || item.rank != 0)
    return;
  const StatementEditor editor = context.editor(action);
  const std::string kind = lookup(*action.scope, Name::of("c_intptr_t")).first() ? "c_intptr_t" : "8";
  finding.fix(Safety::Unsafe, "Write the address as an integer",
              together({editor.insert(item.span.begin, editor.cased("transfer(")),
                        editor.insert(item.span.end, editor.cased(", 0_" + kind + ")"))}));
}

ValueList membersIn(const Value& listed, const Symbol& group) {
  return listed.kind == ValueKind::Keyword && listed.name == group.name ? listed.unwrapped().operands : ValueList();
}

/// Output takes every member of a group, whereas input need not name the one on the device.
void checkNamelistOutput(RuleContext& context, const Action& action, const Value& group) {
  const Symbol* owner = group.symbol->owner->symbol;
  const Body* body = owner ? bodyOf(*owner, context.analysis) : nullptr;
  if (!body)
    return;
  for (const Action* statement : body->actions)
    for (const Value* listed : statement->kind == StatementKind::Namelist ? statement->operands : ValueList())
      for (const Value* member : membersIn(*listed, *group.symbol)) {
        if (!isDeviceOnly(trustedMemory(*member)))
          continue;
        Diagnostic& finding = context.report(deviceDataInHostIo, action, group.span,
                                             context.inQuotes(*statement, *member) + " in the namelist " +
                                                 context.inQuotes(action, group) + " is " + wordFor(member->memory) +
                                                 " data, which host I/O cannot write out");
        offerMemories(noteMemory(finding, *member), *member, {Memory::Managed});
      }
}

} // namespace

void checkIo(RuleContext& context, const Action& action) {
  if (context.enabled(cPointerInIo))
    for (const Value* item : action.operands)
      checkAddresses(context, action, *item);
  if (action.offloaded || context.file.source->statements[action.index].damaged)
    return;
  if (runsOnDevice(action.space()))
    return checkOnDevice(context, action);
  if (action.space() != Space::Host || action.kind == StatementKind::FileOperation)
    return;
  const bool reads = action.kind == StatementKind::Read;
  for (const Value* control : reads ? ValueList() : action.controls)
    if (const Value& group = control->unwrapped(); group.symbol && group.symbol->kind == SymbolKind::Namelist)
      checkNamelistOutput(context, action, group);
  for (const Value* item : action.operands) {
    forEachVariable(*item, Arguments::InsideIntrinsics, [&](const Value& use) {
      if (!isDeviceOnly(trustedMemory(use)) ||
          (contains(*item, [](const Value& part) { return part.call != nullptr; }) &&
           overloadsDeviceArrays(*action.scope)))
        return;
      Diagnostic& finding = context.report(deviceDataInHostIo, action, use.span,
                                           context.inQuotes(action, use) + " is " + wordFor(use.memory) +
                                               " data, which host I/O cannot " + (reads ? "read into" : "write out"));
      noteMemory(finding, use);
      if (!reads)
        offerHostCopy(context, finding, action, use);
      offerMemories(finding, use, {Memory::Managed});
    });
  }
}

} // namespace gpuls::fortran
