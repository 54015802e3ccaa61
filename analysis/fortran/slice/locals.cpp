#include "analysis/fortran/slice/locals.h"

#include "analysis/fortran/flow/uses.h"
namespace gpuls::fortran::slicing {
namespace {

bool isPure(const Symbol& procedure) {
  return procedure.space != Space::Kernel &&
         procedure.attributes.hasAny({Attribute::Pure, Attribute::Elemental, Attribute::Simple});
}

std::string intentOf(const Symbol& dummy) {
  // Elsewhere an intent can only make flang refuse what nvfortran lets pass; but with `in` it copies nothing back.
  const bool isNeeded = isPure(*dummy.owner->symbol);
  if (dummy.has(Attribute::IntentIn))
    return isNeeded || dummy.owner->space != Space::Kernel ? ", intent(in)" : "";
  if (isNeeded && dummy.attributes.hasAny({Attribute::IntentOut, Attribute::IntentInOut}))
    return ", intent(inout)";
  return "";
}

bool isPassedByValue(const Symbol& dummy, const FileAnalysis& analysis) {
  // flang would copy a structure to the stack, where a kernel reads its parameters in place.
  const bool isReadInPlace =
      dummy.owner->space == Space::Kernel && dummy.type.derived && !isPerhapsDefined(dummy, analysis);
  return dummy.has(Attribute::Value) && !isReadInPlace;
}

std::string ignoredLetters(const IgnoredChecks& ignored, bool takesElements) {
  return text("{0}{1}{2}{3}", ignored.type ? "t" : "", ignored.kind ? "k" : "",
              ignored.rank || takesElements ? "r" : "", takesElements ? "c" : "");
}

} // namespace

Locals::Locals(SliceModule& module, const FileAnalysis& analysis, std::function<bool(const Symbol&)> owns,
               ExpressionWriter::ObjectNamer outer)
    : module_(module), analysis_(analysis), owns_(std::move(owns)), outer_(std::move(outer)),
      expressions_(
          module, [this](const Symbol& symbol) { return name(symbol); },
          [this](const std::string& type) { return addTemporary("part", type); }) {}

std::string Locals::name(const Symbol& symbol) {
  if (!owns_(symbol))
    return outer_(symbol);
  const std::string& name = module_.nameOf(symbol);
  if (symbol.kind != SymbolKind::Associate && declared_.insert(name).second)
    declare(symbol, name);
  return name;
}

std::string Locals::addTemporary(llvm::StringRef stem, const std::string& type, const std::string& shape) {
  std::string name = module_.freshName(stem);
  frames_[nullptr].declarations.push_back({type + " :: " + name + shape});
  return name;
}

std::string Locals::addCopiedDummy(const std::string& copy, const std::string& type, const std::string& shape) {
  std::string dummy = addTemporary("given", type, shape);
  frames_[nullptr].statements.push_back({copy + " = " + dummy});
  return dummy;
}

std::string Locals::addView(const Symbol& symbol) {
  requireKnown(symbol);
  const std::string& view = module_.nameOf(symbol);
  addSpecification(text("{0}, pointer :: {1}{2}", module_.typeOf(symbol.type), view, deferredShape(symbol.rank)));
  return view;
}

std::string Locals::declarationHiding(const Symbol& symbol) {
  const Words parts{module_.typeOf(symbol.type, symbol.length), name(symbol), expressions_.shapeOf(symbol)};
  return text("{0}{1} :: {2}{3}", parts[0], storageAttributesOf(symbol), parts[1], parts[2]);
}

std::string Locals::nameDummy(const Symbol& dummy) {
  const std::string own = name(dummy);
  return isCopied(dummy) ? addCopiedDummy(own, module_.typeOf(dummy.type, dummy.length)) : own;
}

/// How flang passes these by value depends on the host's processor, and threads would share a structure.
bool Locals::isCopied(const Symbol& dummy) const {
  return module_.isMarked() && dummy.isDummy && dummy.owner->space == Space::Kernel && dummy.rank == 0 &&
         isPassedByValue(dummy, analysis_) && !dummy.has(Attribute::Optional) && !fitsRegister(dummy.type);
}

Lines Locals::takeOpening(const Scope* block) {
  Frame frame = std::exchange(frames_[block], {});
  llvm::append_range(frame.declarations, frame.late);
  llvm::append_range(frame.declarations, frame.statements);
  return std::move(frame.declarations);
}

void Locals::declare(const Symbol& symbol, const std::string& name) {
  Frame& frame = frames_[symbol.owner->kind == ScopeKind::Block ? symbol.owner : nullptr];
  if (!symbol.isData() && symbol.kind != SymbolKind::StatementFunction)
    return frame.declarations.push_back({module_.procedureDeclaration(symbol, name)});
  requireKnown(symbol);
  if (!symbol.isDummy || symbol.has(Attribute::Value))
    requireKnownSize(symbol);
  const bool isShared = symbol.memory == Memory::Shared && !symbol.isDummy && !symbol.has(Attribute::CrayPointee);
  const bool hasValue = symbol.value && !isShared && !symbol.isAllocatableOrPointer();
  const Words parts{module_.typeOf(symbol.type, symbol.length), expressions_.shapeOf(symbol),
                    hasValue ? " = " + expressions_.writeDeclared(*symbol.value) : "",
                    symbol.has(Attribute::CrayPointee) ? this->name(crayPointerOf(symbol)) : ""};

  const StatementRange origin = symbol.site.valid()
                                    ? StatementRange{&analysis_, symbol.site.statement, symbol.site.statement + 1}
                                    : StatementRange{};
  frame.declarations.push_back(
      {text("{0}{1} :: {2}{3}{4}", parts[0], attributesOf(symbol), name, parts[1], parts[2]), origin, &symbol});
  if (!parts[3].empty())
    frame.declarations.push_back({text("pointer ({0}, {1})", parts[3], name), origin});
  if (const std::string letters = ignoredLetters(symbol.ignored, module_.takesElements(symbol)); !letters.empty())
    frame.declarations.push_back({text("!dir$ ignore_tkr({0}) {1}", letters, name), origin});
  if (!symbol.isDummy && !isShared && !hasValue && symbol.rank == 0 && !symbol.isAllocatableOrPointer() &&
      !symbol.attributes.hasAny({Attribute::CrayPointee, Attribute::Save}))
    setDefaults(name, symbol.type.derived, frame.statements);
  if (isShared) {
    const std::string marker = symbol.shape == Shape::AssumedSize ? "gpuls_assumed_shared" : "gpuls_shared";
    frame.statements.push_back({text("call {0}({1})", module_.libraryRoutine(marker, 1, ""), name), origin});
  }
}

// flang leaves some of these to its runtime, which reads them from tables.
void Locals::setDefaults(const std::string& object, const Symbol* type, Lines& lines) {
  for (; type && type->scope; type = type->parentType)
    for (const Symbol* component : type->scope->declared) {
      if (component->kind != SymbolKind::Variable || component->isAllocatableOrPointer() || !component->type.known())
        continue;
      const std::string part = object + "%" + module_.componentName(*component);
      if (component->value)
        lines.push_back({part + " = " + expressions_.writeDeclared(*component->value)});
      else if (component->rank == 0 && component->type.derived && component->type.derived->byteSize != 0)
        setDefaults(part, component->type.derived, lines);
    }
}

std::string Locals::attributesOf(const Symbol& symbol) const {
  std::string attributes = storageAttributesOf(symbol);
  if (isCopied(symbol))
    return attributes;
  if (symbol.isDummy)
    return attributes + intentOf(symbol) + (isPassedByValue(symbol, analysis_) ? ", value" : "") +
           (symbol.has(Attribute::Optional) ? ", optional" : "");
  const bool isSaved = symbol.memory != Memory::Shared && (symbol.initialised || symbol.has(Attribute::Save));
  return attributes + (isSaved ? ", save" : "");
}

const Symbol& Locals::crayPointerOf(const Symbol& pointee) const {
  const Scope& scope = *pointee.owner;
  for (StatementIndex index = scope.begin; index < scope.end; ++index) {
    const Statement& statement = *analysis_.syntax->statements[index];
    if (statement.kind != StatementKind::CrayPointer)
      continue;
    const llvm::ArrayRef<Entity> entities = statement.as<Declaration>()->entities;
    for (size_t i = 1; i < entities.size(); i += 2)
      if (const Symbol* pointer = scope.symbols.lookup(entities[i - 1].name.name);
          pointer && entities[i].name.name == pointee.name)
        return *pointer;
  }
  throw Obstacle(text("the Cray pointer of '{0}' is not known", pointee.spelling));
}

} // namespace gpuls::fortran::slicing
