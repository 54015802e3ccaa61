#include "analysis/fortran/ide/describe.h"

#include "analysis/base/wording.h"
#include "analysis/fortran/edit/declarations.h"
#include "analysis/fortran/edit/procedures.h"
#include "analysis/fortran/sema/value.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuls::fortran {
namespace {

/// The statement that declares it, if its tree can be had.
struct Declaring {
  explicit Declaring(const Symbol& symbol) : Declaring(symbol, symbol.unit().syntax(), symbol.site.statement) {}
  Declaring(const Symbol& symbol, ParsedFilePtr tree, StatementIndex statement)
      : file(std::move(tree)), index(statement) {
    declaration = file ? file->statements[index]->as<Declaration>() : nullptr;
    entity = declaration ? findEntity(*declaration, symbol.name) : nullptr;
  }

  std::string text(Span span) const { return file->source->statements[index].text.slice(span.begin, span.end).str(); }

  ParsedFilePtr file;
  StatementIndex index;
  const Declaration* declaration = nullptr;
  const Entity* entity = nullptr;
};

std::string attributesOf(const Symbol& symbol) {
  std::string text;
  for (auto index = 0U; index <= static_cast<unsigned>(Attribute::IntentInOut); ++index) {
    const auto attribute = static_cast<Attribute>(index);
    if (symbol.has(attribute) && attribute != Attribute::Dimension && attribute != Attribute::Bind &&
        attribute != Attribute::Extends)
      text += ", " + spellingOf(attribute).str();
  }
  return text;
}

std::string boundsIn(const Declaring& declaring) {
  const ExprList bounds = declaring.entity ? boundsOf(*declaring.declaration, *declaring.entity) : ExprList();
  return bounds.empty() ? "" : "(" + declaring.text({bounds.front()->span.begin, bounds.back()->span.end}) + ")";
}

/// The bounds may stand apart from the type, as in a DIMENSION or a COMMON.
std::string shapeOf(const Symbol& symbol, const Declaring& declaring) {
  if (std::string own = boundsIn(declaring); !own.empty())
    return own;
  if (declaring.entity && symbol.rank > 0) {
    const ParsedFile& file = *declaring.file;
    const Scope& owner = *symbol.owner;
    const bool hasHeader = file.statements[owner.begin]->opens != Construct::None;
    for (const StatementIndex index : Children(file.nesting, owner.begin + (hasHeader ? 1 : 0), owner.end))
      if (std::string other = boundsIn({symbol, declaring.file, index}); !other.empty())
        return other;
  }
  return deferredShape(symbol.rank);
}

std::string valueOf(const Symbol& symbol, const Declaring& declaring) {
  constexpr size_t longest = 200;
  const Expr* written = declaring.entity ? declaring.entity->initializer : nullptr;
  const std::string text = written && written->span.size() <= longest ? declaring.text(written->span) : "";
  const auto* real = symbol.value ? std::get_if<double>(&symbol.value->constant) : nullptr;
  const auto integer = symbol.value ? symbol.value->integer() : std::nullopt;
  const std::string folded =
      integer ? std::to_string(*integer)
      : real && (text.empty() || symbol.value->kind != ValueKind::Literal)
          ? llvm::formatv("{0}", llvm::format("%.*g", symbol.type.kind > 4 ? 15 : 7, *real)).str()
          : "";
  if (text.empty() || text == folded)
    return folded.empty() ? "" : " = " + folded;
  return (symbol.has(Attribute::Pointer) ? " => " : " = ") + text + (folded.empty() ? "" : "  ! " + folded);
}

std::string dataDeclaration(const Symbol& symbol) {
  const Declaring declaring(symbol);
  const bool typedHere = declaring.entity && declaring.declaration->type;
  const std::string type = typedHere ? declaring.text(declaring.declaration->type->span) : spellingOf(symbol.type);
  const std::string length =
      declaring.entity && declaring.entity->length ? "*(" + declaring.text(declaring.entity->length->span) + ")" : "";
  const std::string entity = symbol.spelling.str() + shapeOf(symbol, declaring) + length + valueOf(symbol, declaring);
  return type.empty() ? entity : type + attributesOf(symbol) + " :: " + entity;
}

std::string procedureDeclaration(const Symbol& symbol) {
  const Symbol* interface = symbol.interface;
  if (!interface)
    return (symbol.hasDeclaredType ? spellingOf(symbol.type) + ", " : "") +
           (symbol.has(Attribute::Intrinsic) ? "intrinsic" : "external") + " :: " + symbol.spelling.str();
  std::string text =
      interface->space == Space::Host || interface->space == Space::Unknown ? "" : prefixOf(interface->space) + " ";
  for (const Attribute prefix : {Attribute::Pure, Attribute::Elemental, Attribute::Recursive})
    if (interface->has(prefix))
      text += spellingOf(prefix).str() + " ";
  llvm::SmallVector<llvm::StringRef> dummies;
  for (const Symbol* dummy : interface->dummies)
    dummies.push_back(dummy ? dummy->spelling : "*");
  text +=
      (interface->result ? "function " : "subroutine ") + symbol.spelling.str() + "(" + llvm::join(dummies, ", ") + ")";
  return interface->result && interface->result->name != symbol.name
             ? text + " result(" + interface->result->spelling.str() + ")"
             : text;
}

llvm::StringRef memoryInWords(const Symbol& symbol) {
  switch (symbol.memory) {
  case Memory::Host: return "host memory";
  case Memory::Pinned: return "pinned host memory";
  case Memory::Device: return "device memory";
  case Memory::Managed: return "managed memory, which host and device both reach";
  case Memory::Unified: return "unified memory, which host and device both reach";
  case Memory::Constant: return "constant memory on the device, which only the host can change";
  case Memory::Shared: return "shared memory, one copy for each block of threads";
  case Memory::Texture: return "device memory, read as a texture";
  default: return "";
  }
}

std::string lifetimeOf(const Symbol& symbol) {
  const Scope& owner = *symbol.owner;
  if (symbol.isDummy || symbol.isComponent() || symbol.kind == SymbolKind::Associate || symbol.has(Attribute::Pointer))
    return "";
  if (symbol.has(Attribute::Allocatable))
    return owner.kind == ScopeKind::Program && hasAttribute(symbol.memory)
               ? " It is a local of the main program, with no implied SAVE, and lives while it is allocated."
               : " It lives while it is allocated.";
  if (symbol.memory == Memory::Shared)
    return " It lives as long as the block.";
  if (owner.isModule() || owner.savesAll || symbol.initialised ||
      symbol.attributes.hasAny({Attribute::Save, Attribute::Common}))
    return " It lives as long as the program.";
  if (owner.kind == ScopeKind::Block)
    return " It lives until the end of its BLOCK.";
  if (owner.kind != ScopeKind::Program)
    return " It lives until the procedure returns.";
  return hasAttribute(symbol.memory) && symbol.memory != Memory::Unified
             ? " It is a local of the main program, with no implied SAVE."
             : " It lives as long as the program.";
}

std::string placeOfData(const Symbol& symbol) {
  if (symbol.kind == SymbolKind::Constant || symbol.memory == Memory::Unknown)
    return "";
  if (symbol.isComponent() && !symbol.memorySite.valid())
    return symbol.isAllocatableOrPointer() ? "" : "Lives wherever its object does.";
  const bool isImplicit =
      symbol.memory == Memory::Device && !symbol.memorySite.valid() && symbol.kind == SymbolKind::Variable;
  if (isImplicit && symbol.owner->space == Space::HostDevice)
    return "Lives on the side that calls the procedure: host or device.";
  if (isImplicit && (!symbol.isDummy || symbol.has(Attribute::Value)))
    return "Local to each thread on the device." + lifetimeOf(symbol);
  return "Lives in " + memoryInWords(symbol).str() + "." + lifetimeOf(symbol);
}

} // namespace

std::string declarationOf(const Symbol& symbol) {
  switch (symbol.kind) {
  case SymbolKind::Procedure:
  case SymbolKind::Binding: return procedureDeclaration(symbol);
  case SymbolKind::Generic: return (symbol.isComponent() ? "generic :: " : "interface ") + symbol.spelling.str();
  case SymbolKind::DerivedType:
    return "type" + attributesOf(symbol) +
           (symbol.parentType ? ", extends(" + symbol.parentType->spelling.str() + ")" : "") +
           " :: " + symbol.spelling.str();
  case SymbolKind::Namelist: return "namelist /" + symbol.spelling.str() + "/";
  case SymbolKind::Unit: {
    static constexpr const char* words[] = {"module ", "submodule ", "program ", "block data "};
    return words[std::min<size_t>(static_cast<size_t>(symbol.scope->kind), 3)] + symbol.spelling.str();
  }
  default: return dataDeclaration(symbol);
  }
}

std::string placeOf(const Symbol& symbol) {
  if (symbol.isData())
    return placeOfData(symbol);
  if (!symbol.interface || (symbol.isBuiltin() && symbol.interface->space == Space::Host))
    return "";
  switch (symbol.interface->space) {
  case Space::Host: return "Runs on the host.";
  case Space::HostDevice: return "Runs on the host and on the device.";
  case Space::Device: return "Runs on the device; only device code can call it.";
  case Space::Kernel: return "A kernel: it runs on the device, and is launched with <<<grid, block>>>.";
  default: return "";
  }
}

EntityKind kindOf(const Symbol& symbol) {
  switch (symbol.kind) {
  case SymbolKind::Constant: return EntityKind::Constant;
  case SymbolKind::Procedure: return symbol.space == Space::Kernel ? EntityKind::Kernel : EntityKind::Function;
  case SymbolKind::StatementFunction: return EntityKind::Function;
  case SymbolKind::Binding: return EntityKind::Method;
  case SymbolKind::Generic: return symbol.isComponent() ? EntityKind::Method : EntityKind::Interface;
  case SymbolKind::DerivedType: return EntityKind::Type;
  case SymbolKind::Unit: return symbol.scope->kind == ScopeKind::Program ? EntityKind::Program : EntityKind::Module;
  default:
    return symbol.isComponent() ? EntityKind::Field : symbol.isDummy ? EntityKind::Parameter : EntityKind::Variable;
  }
}

} // namespace gpuls::fortran
