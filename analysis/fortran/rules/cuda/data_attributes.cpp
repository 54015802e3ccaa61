#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/flow/data_placement.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/rules/cuda/families.h"

namespace gpuls::fortran {
namespace {

constexpr Rule onNonObject{"data-attribute-on-non-object", Severity::Error};
constexpr Rule constantAllocatable{"constant-allocatable-pointer-target", Severity::Error};
constexpr Rule constantInHostProcedure{"constant-in-host-procedure", Severity::Error};
constexpr Rule constantBounds{"constant-non-constant-bounds", Severity::Error};
constexpr Rule sharedOutside{"shared-outside-device-procedure", Severity::Error};
constexpr Rule sharedAllocatable{"shared-allocatable-pointer-target", Severity::Error};
constexpr Rule pinnedNotAllocatable{"pinned-not-allocatable", Severity::Warning};
constexpr Rule pinnedPointer{"pinned-pointer", Severity::Warning};
constexpr Rule pinnedInDeviceProcedure{"pinned-in-device-procedure", Severity::Warning};
constexpr Rule unifiedOutside{"unified-outside-host-procedure", Severity::Error};
constexpr Rule textureObsolete{"texture-attribute-obsolete", Severity::Warning};
constexpr Rule deviceComponent{"device-component-not-allocatable", Severity::Error};
constexpr Rule componentAttribute{"component-attribute-not-allowed", Severity::Error};
constexpr Rule savedDeviceVariable{"saved-device-variable", Severity::Error};
constexpr Rule inCommon{"cuda-data-in-common", Severity::Error};
constexpr Rule inEquivalence{"cuda-data-in-equivalence", Severity::Error};
constexpr Rule inBlockData{"data-attribute-in-block-data", Severity::Error};
constexpr Rule typeUnavailable{"type-unavailable-on-device", Severity::Error};
constexpr Rule dummyAttribute{"dummy-attribute-in-device-procedure", Severity::Warning};
constexpr Rule saveInDeviceProcedure{"save-in-device-procedure", Severity::Warning};
constexpr Rule pointerInDeviceProcedure{"pointer-in-device-procedure", Severity::Warning, /*pedantic=*/true};

class DeclarationCheck {
public:
  DeclarationCheck(RuleContext& context, const Symbol& symbol)
      : context_(context), symbol_(symbol), memory_(inQuotes(wordFor(symbol.memory))) {}

  void run() {
    reportPlacement(misplacementOf(symbol_));
    if (symbol_.memory == Memory::Texture)
      changeTo(report(textureObsolete, "has the obsolete TEXTURE attribute; current compilers read INTENT(IN) device "
                                       "data through the same cache"),
               Memory::Device);
    if (isOnDevice(symbol_) && symbol_.has(Attribute::Common))
      report(inCommon, "is " + wordFor(symbol_.memory) + " data, which cannot be in COMMON");
    if (isOnDevice(symbol_) && symbol_.has(Attribute::Equivalence))
      report(inEquivalence, "is " + wordFor(symbol_.memory) + " data, which cannot be in EQUIVALENCE");
    if (symbol_.hasMemoryAttribute() && symbol_.owner->kind == ScopeKind::BlockData)
      offerRemoval(report(inBlockData, "cannot be " + memory_ + " in BLOCK DATA"));
    if (hasUnavailableType(symbol_))
      reportType();
    if (hasBadDummyAttribute(symbol_))
      offerRemoval(report(dummyAttribute, "is a dummy of a device procedure, which cannot be " + memory_));
    if (inDeviceProcedure(symbol_) && isSaved(symbol_))
      reportSaved();
    if (inDeviceProcedure(symbol_) && symbol_.has(Attribute::Pointer) && !symbol_.isDummy)
      report(pointerInDeviceProcedure, "is a local pointer, which not every compiler allows in a device procedure");
  }

private:
  Diagnostic& report(const Rule& rule, const llvm::Twine& predicate) {
    return context_.report(rule, symbol_.site, inQuotes(symbol_) + " " + predicate);
  }

  Diagnostic& changeTo(Diagnostic& finding, Memory memory) {
    return finding.fix(Safety::Unsafe, "Change to " + inQuotes(wordFor(memory)), moveToMemory(symbol_, memory));
  }
  Diagnostic& offerRemoval(Diagnostic& finding) {
    return finding.fix(Safety::Unsafe, "Remove " + memory_, moveToMemory(symbol_, Memory::Host));
  }
  Diagnostic& offerAllocatable(Diagnostic& finding) {
    Edits edits = redeclare(symbol_, {.add = "allocatable", .deferShape = true});
    if (!edits.empty() && !symbol_.isComponent() && !symbol_.owner->isModule())
      edits = together({edits, addFirstStatement(allocation())});
    return finding.fix(Safety::Unsafe, "Make " + inQuotes(symbol_) + " allocatable", std::move(edits));
  }
  /// An executable statement. No edits if it would come ahead of a statement function.
  Edits addFirstStatement(const std::string& line) const {
    for (const Body& body : context_.analysis.bodies)
      if (body.scope == symbol_.owner && llvm::any_of(body.actions, std::mem_fn(&Action::definesStatementFunction)))
        return {};
    return addDeclarations(context_.file, *symbol_.owner, {line});
  }

  /// The statement that gives the variable the shape it was declared with.
  std::string allocation() const {
    const StatementEditor editor = context_.editor(symbol_.site.statement);
    std::string object = symbol_.spelling.str();
    if (!symbol_.bounds.empty() && symbol_.shape == Shape::Explicit) {
      const Bounds& first = symbol_.bounds.front();
      object += "(" +
                editor.written(
                    {(first.lower ? first.lower : first.upper)->span.begin, symbol_.bounds.back().upper->span.end}) +
                ")";
    }
    const std::string guard =
        isSaved(symbol_) ? editor.cased("if (.not. allocated(") + symbol_.spelling.str() + ")) " : "";
    return guard + editor.cased("allocate(") + object + ")";
  }
  Diagnostic& offerModule(Diagnostic& finding) {
    return finding.fix(Safety::Unsafe, "Move " + inQuotes(symbol_) + " to the module", moveToModule(symbol_));
  }

  void reportPlacement(Misplacement fault) {
    const std::optional<Attribute> indirection = indirectionOf(symbol_);
    const std::string both =
        indirection ? "cannot be both " + memory_ + " and " + inQuotes(spellingOf(*indirection)) : "";
    switch (fault) {
    case Misplacement::None: break;
    case Misplacement::ComponentAttribute:
      offerRemoval(report(componentAttribute, "is a component, which cannot be " + memory_));
      break;
    case Misplacement::ConstantAllocatable: changeTo(report(constantAllocatable, both), Memory::Device); break;
    case Misplacement::ConstantInHostProcedure:
      changeTo(offerModule(report(constantInHostProcedure,
                                  "cannot be 'constant' in a host procedure; constant data belongs in a module")),
               Memory::Device);
      break;
    case Misplacement::ConstantBounds:
      changeTo(report(constantBounds, "is 'constant', so its bounds must be known when it is compiled"),
               Memory::Device);
      break;
    case Misplacement::SharedAllocatable:
      report(sharedAllocatable, both)
          .fix(Safety::Unsafe, "Remove " + inQuotes(spellingOf(*indirection)),
               symbol_.isAllocatableOrPointer() ? Edits() : redeclare(symbol_, {indirection}));
      break;
    case Misplacement::SharedOutside:
      changeTo(
          report(sharedOutside, "cannot be 'shared' here: shared memory exists only in a kernel or a device procedure"),
          Memory::Device);
      break;
    case Misplacement::PinnedInDeviceProcedure:
      offerRemoval(
          report(pinnedInDeviceProcedure, "is a local of a device procedure, so it cannot be in pinned host memory"));
      break;
    case Misplacement::PinnedPointer:
      offerRemoval(report(pinnedPointer, "is a pointer, but only allocatable data can be pinned"))
          .fix(Safety::Unsafe, "Change to 'allocatable, target'",
               symbol_.initialised
                   ? Edits()
                   : redeclare(symbol_,
                               {Attribute::Pointer, symbol_.isComponent() ? "allocatable" : "allocatable, target"}));
      break;
    case Misplacement::PinnedNotAllocatable:
      offerAllocatable(
          offerRemoval(report(pinnedNotAllocatable, "is not allocatable, so 'pinned' has no effect on it")));
      break;
    case Misplacement::UnifiedOutside:
      changeTo(report(unifiedOutside, "can be 'unified' only in a host procedure or a main program"), Memory::Managed);
      break;
    case Misplacement::DeviceComponent:
      offerRemoval(
          offerAllocatable(report(deviceComponent, "is a 'device' component, so it must be allocatable or a pointer")));
      break;
    case Misplacement::SavedDeviceVariable:
      offerAllocatable(offerModule(report(
          savedDeviceVariable, "is a saved 'device' local, so it must be allocatable, or be declared in a module")));
      break;
    }
  }

  void reportType() {
    Diagnostic& finding =
        report(typeUnavailable, "is " + spellingOf(symbol_.type) + ", a type that the device does not have");
    const auto* declaration = context_.file.statements[symbol_.site.statement]->as<Declaration>();
    if (!declaration || !declaration->type || (!declaration->type->kind && !declaration->type->starBytes) ||
        declaration->entities.size() != 1)
      return;
    const std::string kind = symbol_.type.isNumeric() ? "8" : "1";
    const StatementEditor editor = context_.editor(symbol_.site.statement);
    const TypeSpec& type = *declaration->type;
    finding.fix(Safety::Unsafe, "Use kind " + kind,
                type.kind ? editor.replace(type.kind->span, kind)
                          : editor.replace(type.span, editor.cased(spellingOf({symbol_.type.category, 8}))));
  }

  void reportSaved() {
    Diagnostic& finding =
        report(saveInDeviceProcedure,
               llvm::Twine(symbol_.initialised ? "has an initial value, which makes it saved" : "is saved") +
                   ", so all threads share one copy of it");
    if (symbol_.has(Attribute::Save) && !symbol_.initialised)
      finding.fix(Safety::Unsafe, "Remove 'save'", redeclare(symbol_, {Attribute::Save}));
    const auto* declaration = context_.file.statements[symbol_.site.statement]->as<Declaration>();
    if (!declaration || !symbol_.value || symbol_.value->kind == ValueKind::Tuple ||
        symbol_.attributes.hasAny({Attribute::Save, Attribute::Pointer}))
      return;
    if (!symbol_.memorySite.valid() && !isPerhapsDefined(symbol_, context_.analysis))
      finding.fix(Safety::Unsafe, "Make " + inQuotes(symbol_) + " a parameter",
                  redeclare(symbol_, {.add = "parameter"}));
    const StatementEditor editor = context_.editor(symbol_.site.statement);
    const llvm::StringRef ahead =
        context_.file.source->statements[symbol_.site.statement].text.take_front(symbol_.value->span.begin).rtrim(" =");
    finding.fix(Safety::Unsafe, "Turn the initial value into an assignment",
                together({editor.replace({static_cast<uint32_t>(ahead.size()), symbol_.value->span.end}, ""),
                          addFirstStatement(symbol_.spelling.str() + " = " + editor.written(symbol_.value->span))}));
  }

  RuleContext& context_;
  const Symbol& symbol_;
  std::string memory_;
};

} // namespace

void checkDataAttributes(RuleContext& context, const Symbol& symbol) {
  if (symbol.kind == SymbolKind::Variable && hasAttribute(symbol.memory) && symbol.owner->kind != ScopeKind::Construct)
    DeclarationCheck(context, symbol).run();
  else if (!symbol.isData() && symbol.memorySite.valid() && !symbol.has(Attribute::Pointer))
    context
        .report(onNonObject, symbol.memorySite,
                inQuotes(symbol) + " is not a variable, so it cannot have the data attribute " +
                    context.inQuotes(symbol.memorySite))
        .fix(Safety::Unsafe, "Remove the attribute", removeAttributeAt(symbol, symbol.memorySite));
}

} // namespace gpuls::fortran
