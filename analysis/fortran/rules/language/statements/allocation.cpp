// ALLOCATE, DEALLOCATE and NULLIFY. The options that only CUDA Fortran has are checked with its rules.

#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/language/statements/families.h"
#include "analysis/fortran/sema/extents.h"
#include "analysis/fortran/sema/matching.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/ADT/StringSet.h>

namespace gpuls::fortran {
namespace {

constexpr Rule invalidAllocation{"invalid-allocation", Severity::Error};

using Kind = StatementKind;

bool isDeferred(const Value* length) { return length && length->kind == ValueKind::Range; }
bool isAssumed(const Value* length) { return length && length->kind == ValueKind::Star; }

class AllocationCheck : StatementCheck {
public:
  AllocationCheck(RuleContext& context, const Action& action)
      : StatementCheck(context, action, invalidAllocation), allocates_(action.kind == Kind::Allocate) {}

  void run() {
    checkOptions();
    if (action.operands.empty())
      report(action.syntax->keyword, "this statement names no object");
    for (const auto [written, value] : llvm::zip(syntax().operands, action.operands))
      checkObject(*written, *value);
    checkIndependence();
  }

private:
  void checkOptions() {
    for (const Value* option : action.controls) {
      if (action.kind != Kind::Nullify && (checkStatusControl(*option) || isOneOf(option->name, {"stream"})))
        continue;
      if (allocates_ && isOneOf(option->name, {"pinned", "align"}))
        continue;
      if (!allocates_ || !isOneOf(option->name, {"source", "mold"}))
        report(option->span, "this statement does not take " + inQuotes(option->name.str().str() + "="));
      else if (!expectOnce(*option))
        continue;
      else if (model_ || syntax().type)
        report(option->span, "ALLOCATE takes only one of a type, 'source=' and 'mold='");
      else if (model_ = &option->unwrapped(); isNull(*model_) || model_->kind == ValueKind::Procedure)
        report(*model_, "is no data that an allocation could take after");
    }
  }

  /// Null if it is unknown, or has been reported.
  const Symbol* findAllocatable(const Value& object) const {
    const Symbol* symbol = object.symbol;
    const bool nullifies = action.kind == Kind::Nullify;
    if (object.kind == ValueKind::Unknown || (object.call && !object.call->named) ||
        (object.call && object.call->resolution == Resolution::Unknown) || (symbol && symbol->doubtful))
      return nullptr;
    if (object.kind == ValueKind::Procedure && nullifies && symbol->has(Attribute::Pointer))
      return nullptr;
    if (object.call && object.call->named->isData()) {
      report(object, allocates_ ? "has bounds, but is declared as a scalar" : "is no whole variable");
      return nullptr;
    }
    if (action.kind == Kind::Deallocate && object.kind == ValueKind::Part && object.rank > 0 && object.lastSymbol() &&
        object.lastSymbol()->isAllocatableOrPointer()) {
      reportExtension(object.span, "DEALLOCATE takes a whole array, without bounds");
      return nullptr;
    }
    if (!symbol || (object.kind != ValueKind::Object && object.kind != ValueKind::Component)) {
      report(object, "is no whole variable or component");
      return nullptr;
    }
    // nvfortran allocates what a Cray pointer points to.
    if (symbol->has(Attribute::CrayPointee) || symbol->isBuiltin() ||
        (!symbol->isAllocatableOrPointer() && symbol->owner->open))
      return nullptr;
    if (nullifies ? symbol->has(Attribute::Pointer) : symbol->isAllocatableOrPointer())
      return symbol;
    Diagnostic& finding = report(object, nullifies ? "is no pointer" : "is neither allocatable nor a pointer");
    if (!nullifies && symbol->kind == SymbolKind::Variable && !symbol->isDummy && !symbol->initialised &&
        context.worthSuggesting())
      finding.fix(Safety::Unsafe, "Make " + inQuotes(*symbol) + " allocatable",
                  redeclare(*symbol, {.add = "allocatable", .deferShape = symbol->rank > 0}));
    return nullptr;
  }

  void checkObject(const Expr& written, const Value& value) {
    const bool hasBounds = allocates_ && value.kind == ValueKind::Part;
    const Value& object = hasBounds ? *value.operands.front() : value;
    const Symbol* symbol = findAllocatable(object);
    if (!symbol)
      return;
    if (!objects_.insert(spelling(object)).second && action.kind != Kind::Nullify &&
        !contains(object, [](const Value& part) { return part.call || part.kind == ValueKind::Unknown; }))
      report(object, "is named twice in this statement");
    if (!allocates_)
      return;
    if (written.kind == ExprKind::Coindex && !symbol->has(Attribute::Codimension) && !symbol->owner->open)
      report(object, "is no coarray, so it takes no cobounds");
    else if (written.kind == ExprKind::Coindex)
      checkCobounds(written.operands.drop_front());
    else if (symbol->has(Attribute::Codimension))
      report(object, "is a coarray, so it needs cobounds");
    if (hasBounds)
      checkBounds(value.operands.drop_front());
    checkShape(object, *symbol, hasBounds ? value.operands.drop_front() : ValueList());
    checkType(object, *symbol);
  }

  void checkBounds(ValueList bounds) const {
    for (const Value* bound : bounds)
      if (bound->kind == ValueKind::Star || bound->kind == ValueKind::Keyword ||
          (bound->kind == ValueKind::Range && (!bound->operands[0] || !bound->operands[1] || bound->operands[2])))
        report(bound->span, "ALLOCATE takes bounds as 'upper' or 'lower:upper'");
  }

  void checkCobounds(ExprList bounds) const {
    for (const auto [position, bound] : llvm::enumerate(bounds)) {
      const bool isRange = bound->kind == ExprKind::Range;
      const Expr* upper = isRange ? bound->operands[1] : bound;
      if (!upper || (isRange && (!bound->operands[0] || bound->operands[2])))
        report(bound->span, "ALLOCATE takes cobounds as 'upper' or 'lower:upper'");
      else if ((upper->kind == ExprKind::Star) != (position + 1 == bounds.size()))
        report(bound->span, "the last upper cobound must be '*', and no other");
    }
  }

  void checkShape(const Value& object, const Symbol& symbol, ValueList bounds) const {
    const bool hasBounds = !bounds.empty();
    // Where the shape is settled, MOLD= gives only the type.
    if (symbol.rank == unknownRank || (findKeyword(action.controls, "mold") && (hasBounds || symbol.rank == 0)))
      return;
    if (model_ && model_->rank > 0 && model_->rank != symbol.rank)
      report(object, "has rank " + llvm::Twine(int{symbol.rank}) + ", but " + quoted(*model_) + " has rank " +
                         llvm::Twine(int{model_->rank}));
    else if (symbol.rank > 0 && !hasBounds && (!model_ || model_->rank == 0))
      report(object, "is an array, so it needs bounds, or an array in 'source=' or 'mold='");
    else if (model_ && model_->rank > 0 && std::ssize(bounds) == model_->rank)
      checkExtents(object, bounds);
  }

  void checkExtents(const Value& object, ValueList bounds) const {
    Extents extents;
    for (const Value* bound : bounds) {
      const bool isRange = bound->kind == ValueKind::Range;
      extents.push_back(extentOf(isRange ? Bounds{bound->operands[0], bound->operands[1]} : Bounds{.upper = bound}));
    }
    if (const Extents given = extentsOf(*model_); extentsDiffer(extents, given))
      report(object,
             "gets the shape " + spellingOf(extents) + ", but " + quoted(*model_) + " has " + spellingOf(given));
  }

  void checkType(const Value& object, const Symbol& symbol) const {
    if (syntax().type)
      return checkWrittenType(object, symbol, *syntax().type);
    if (model_) {
      if (!symbol.type.is(TypeCategory::Any) && !model_->type.is(TypeCategory::Any) &&
          typeFit(Value{.type = model_->type}, Symbol{.type = symbol.type}) == Fit::No)
        report(object,
               "is " + spellingOf(symbol.type) + ", but " + quoted(*model_) + " is " + spellingOf(model_->type));
      return;
    }
    const bool isAbstract = symbol.type.derived && symbol.type.derived->has(Attribute::Abstract);
    if (isDeferred(symbol.length))
      report(object, "has a deferred length, so it needs a type such as 'character(n) ::', or 'source='");
    else if (isAbstract || symbol.type.is(TypeCategory::Any))
      report(object, "is " + spellingOf(symbol.type) + ", so it needs a concrete type, 'source=' or 'mold='");
  }

  void checkWrittenType(const Value& object, const Symbol& symbol, const TypeSpec& spec) const {
    const Type type = action.detail ? action.detail->type : Type();
    const Value* length = action.detail ? action.detail->operands.front() : nullptr;
    if (type.derived && type.derived->has(Attribute::Abstract))
      noteDeclaration(report(spec.span, "no object can have the abstract type " + inQuotes(*type.derived)),
                      *type.derived);
    else if (typeFit(Value{.type = type}, Symbol{.type = symbol.type}) == Fit::No)
      report(object, "is " + spellingOf(symbol.type) + ", so it cannot be allocated as " + spellingOf(type));
    else if (!type.is(TypeCategory::Character) || !symbol.type.known())
      return;
    else if (isAssumed(length) != isAssumed(symbol.length))
      report(spec.span, "the length must be '*' if and only if that of " + quoted(object) + " is");
    else if (length && symbol.length && length->integer() && symbol.length->integer() &&
             length->integer() != symbol.length->integer())
      report(object,
             "has the length " + llvm::Twine(*symbol.length->integer()) + ", not " + llvm::Twine(*length->integer()));
    else if (length && !isAssumed(length))
      expectScalar(*length, {TypeCategory::Integer}, "a length");
  }

  std::string spelling(const Value& designator) const {
    std::string result = text(designator.span).lower();
    llvm::erase(result, ' ');
    return result;
  }

  /// The order in which the objects are dealt with is not defined, so nothing may rest on one of them.
  void checkIndependence() const {
    if (action.kind == Kind::Nullify || (action.operands.size() < 2 && action.controls.empty()))
      return;
    const auto checkParts = [&](const Value* part) {
      for (; part->isDesignator(); part = part->operands.front()) {
        if (part->kind != ValueKind::Part && part->symbol && part->symbol->isAllocatableOrPointer() &&
            objects_.contains(spelling(*part))) {
          report(*part, llvm::Twine("is ") + (allocates_ ? "" : "de") +
                            "allocated by this statement, so the statement cannot use it otherwise");
          return;
        }
        if (part->operands.empty())
          return;
      }
    };
    for (const Value* control : action.controls)
      if (isOneOf(control->name, {"stat", "errmsg"}))
        checkParts(&control->unwrapped());
    for (const Value* value : allocates_ ? action.operands : ValueList()) {
      const Value& object = value->kind == ValueKind::Part ? *value->operands.front() : *value;
      if (object.kind == ValueKind::Component)
        checkParts(object.operands.front());
      for (const Value* bound : &object != value ? value->operands.drop_front() : ValueList())
        forEachVariable(*bound, Arguments::All, [&](const Value& use) { checkParts(&use); });
    }
  }

  const bool allocates_;
  /// What SOURCE= or MOLD= gives.
  const Value* model_ = nullptr;
  llvm::StringSet<> objects_;
};

} // namespace

void checkAllocationStatement(RuleContext& context, const Action& action) { AllocationCheck(context, action).run(); }

} // namespace gpuls::fortran
