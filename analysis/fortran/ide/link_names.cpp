#include "analysis/fortran/ide/link_names.h"

#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

bool hasLabel(const ParsedFile& file, StatementIndex index, const AttributeSpec& bind) {
  return file.source->statements[index].text.slice(bind.span.begin, bind.span.end).contains('=');
}

bool isInternal(const Symbol& procedure) { return procedure.scope && procedure.scope->isInternalProcedure(); }

/// As in `F77_FUNC(name, NAME)`, which Autoconf and CMake provide.
bool endsInManglingMacro(llvm::StringRef text) {
  if (text = text.rtrim(); !text.consume_back("("))
    return false;
  text = text.rtrim().rtrim('_');
  return text.ends_with("F77_FUNC") || text.ends_with("FC_FUNC") || text.ends_with("FC_GLOBAL") ||
         text.ends_with("FortranCInterface_GLOBAL");
}

bool isInComment(llvm::StringRef before) {
  const size_t opening = before.rfind("/*");
  return before.substr(before.rfind('\n') + 1).contains("//") ||
         (opening != llvm::StringRef::npos && !before.substr(opening).contains("*/"));
}

} // namespace

bool hasBindingLabel(const Symbol& procedure) {
  const ParsedFilePtr file = procedure.unit().syntax();
  const auto* header = file ? file->statements[procedure.site.statement]->as<ProcedureHeader>() : nullptr;
  const AttributeSpec* bind = header ? header->findPrefix(Attribute::Bind) : nullptr;
  return bind && hasLabel(*file, procedure.site.statement, *bind);
}

bool hasUnlabelledBind(const ParsedFile& file, StatementIndex index) {
  const auto* declaration = index != noStatement ? file.statements[index]->as<Declaration>() : nullptr;
  return declaration && llvm::any_of(declaration->attributes, [&](const AttributeSpec& spec) {
           return spec.attribute == Attribute::Bind && !hasLabel(file, index, spec);
         });
}

bool isBoundByName(const Symbol& symbol) {
  if (!symbol.has(Attribute::Bind) || symbol.isDummy || symbol.isComponent() ||
      symbol.attributes.hasAny({Attribute::Abstract, Attribute::Pointer}))
    return false;
  if (symbol.kind == SymbolKind::Procedure)
    return symbol.interface == &symbol && !isInternal(symbol) && !hasBindingLabel(symbol);
  const ParsedFilePtr file = symbol.kind == SymbolKind::Variable ? symbol.owner->unit->syntax() : nullptr;
  for (StatementIndex index = symbol.owner ? symbol.owner->begin : 0; file && index < symbol.owner->end; ++index) {
    const auto* declaration = file->statements[index]->as<Declaration>();
    if (hasUnlabelledBind(*file, index) && findEntity(*declaration, symbol.name))
      return true;
  }
  return false;
}

bool isGlobal(const Symbol& symbol) {
  return symbol.owner ? symbol.isExternalEntry() : symbol.scope->kind != ScopeKind::Program;
}

Linkage Linkage::of(const Symbol& symbol) {
  if (symbol.has(Attribute::Bind) || symbol.isDummy)
    return {};
  if (isGlobal(symbol))
    return {symbol.kind == SymbolKind::Procedure ? Kind::External : Kind::Module};
  const bool isLinked = symbol.kind == SymbolKind::Variable || symbol.kind == SymbolKind::Procedure;
  return isLinked && symbol.owner && symbol.owner->kind == ScopeKind::Module
             ? Linkage{Kind::InModule, symbol.owner->symbol->name}
             : Linkage();
}

bool Linkage::yields(Name name, llvm::StringRef label) const {
  const std::string own = name.str().str();
  const std::string outer = module.str().str();
  switch (kind) {
  case Kind::None: return false;
  case Kind::External:
  case Kind::CommonBlock: return label == own + "_" || label == own + "__";
  case Kind::Module:
    return label.starts_with("__" + own + "_mod_") || label.starts_with(own + "_mp_") ||
           label.starts_with("_qm" + own + "p");
  case Kind::InModule:
    // gfortran, nvfortran, ifx, then flang for procedures and for data.
    return label == "__" + outer + "_mod_" + own || label == outer + "_" + own + "_" ||
           label == outer + "_mp_" + own + "_" || label == "_qm" + outer + "p" + own ||
           label == "_qm" + outer + "e" + own;
  }
  return false;
}

std::optional<Span> Linkage::findInC(Name name, llvm::StringRef text) const {
  const size_t size = name.str().size();
  for (size_t at = text.find(name.str()); at != llvm::StringRef::npos; at = text.find(name.str(), at + size)) {
    const uint32_t begin = wordStart(text, at);
    const llvm::StringRef word = wordAt(text, begin);
    const llvm::StringRef before = text.take_front(begin);
    const llvm::StringRef after = text.drop_front(begin + word.size()).ltrim();
    const bool isMangled =
        (kind == Kind::External || kind == Kind::CommonBlock) && word == name.str() && endsInManglingMacro(before);
    // C++ often ends the names of members in an underscore.
    const bool looksLinked =
        kind == Kind::External ? after.starts_with("(") : kind != Kind::CommonBlock || text.contains("extern");
    if ((isMangled || (yields(name, word.lower()) && looksLinked)) && !isInComment(before))
      return Span{begin, static_cast<uint32_t>(begin + word.size())};
  }
  return std::nullopt;
}

} // namespace gpuls::fortran
