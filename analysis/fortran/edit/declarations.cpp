#include "analysis/fortran/edit/declarations.h"

#include "analysis/fortran/sema/lookup.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

ParsedFilePtr syntaxOf(const Symbol& symbol) {
  return symbol.owner && !symbol.isBuiltin() && !symbol.unit().fromElsewhere ? symbol.owner->unit->syntax() : nullptr;
}

/// One name in one declaration, which is changed in place if it stands alone, and else moved to a copy.
class EntityEditor {
public:
  EntityEditor(const ParsedFile& file, StatementIndex index, const Declaration& declaration, const Entity& entity)
      : file_(file), index_(index), editor_(file, index), declaration_(declaration), entity_(entity) {}

  Edits change(const AttributeSpec* removed, const DeclarationChange& change) const {
    if (declaration_.kind == StatementKind::AttributeStatement && removed && declaration_.attributes.size() == 1 &&
        change.add.empty())
      return removeEntity(file_, index_, entity_.name.name);
    if (declaration_.entities.size() > 1 || change.deferShape) {
      const std::string copy = rewritten(removed, change);
      if (declaration_.entities.size() == 1)
        return editor_.replace({0, entity_.span.end}, copy);
      // It goes after the names that its bounds need, and ahead of those whose bounds need it.
      const size_t position = &entity_ - declaration_.entities.begin();
      const bool needed = llvm::any_of(declaration_.entities.drop_front(position + 1),
                                       [&](const Entity& later) { return mentions(later, entity_); });
      if (needed && llvm::any_of(declaration_.entities.take_front(position),
                                 [&](const Entity& earlier) { return mentions(entity_, earlier); }))
        return {};
      return together(
          {editor_.removeItem(entity_.span), needed ? editor_.insertBefore({copy}) : editor_.insertAfter({copy})});
    }
    if (removed)
      return change.add.empty() ? editor_.removeItem(removed->span)
                                : editor_.replace(removed->span, editor_.cased(change.add));
    return editor_.insert(declaration_.headEnd,
                          separator() + editor_.cased(change.add) + (declaration_.hasDoubleColon ? "" : " ::"));
  }

  /// A declaration of this name alone.
  std::string rewritten(const AttributeSpec* removed, const DeclarationChange& change) const {
    llvm::SmallVector<std::string> parts;
    if (declaration_.type)
      parts.push_back(editor_.written(declaration_.type->span));
    size_t rank = entity_.bounds.size();
    for (const AttributeSpec& spec : declaration_.attributes) {
      if (change.deferShape && spec.attribute == Attribute::Dimension)
        rank = rank ? rank : spec.arguments.size();
      else if (&spec != removed)
        parts.push_back(editor_.written(spec.span));
      else if (!change.add.empty())
        parts.push_back(editor_.cased(change.add));
    }
    if (!removed && !change.add.empty())
      parts.push_back(editor_.cased(change.add));
    std::string head = llvm::join(parts, separator());
    if (!declaration_.type && !declaration_.attributes.front().group.empty())
      head = editor_.cased("attributes(") + head + ")";
    return head + " :: " +
           (change.deferShape ? editor_.written(entity_.name.span) + deferredShape(static_cast<int>(rank))
                              : editor_.written(entity_.span));
  }

private:
  bool mentions(const Entity& user, const Entity& used) const {
    bool found = false;
    forEachWord(file_.source->statements[index_].text.slice(user.name.span.end, user.span.end),
                [&](llvm::StringRef word) { found |= word.equals_insensitive(used.name.name.str()); });
    return found;
  }

  std::string separator() const {
    const bool tight =
        declaration_.type && !declaration_.attributes.empty() &&
        editor_.written({declaration_.type->span.end, declaration_.attributes.front().span.begin}) == "," &&
        !file_.source->statements[index_].fixedForm;
    return tight ? "," : ", ";
  }

  const ParsedFile& file_;
  StatementIndex index_;
  StatementEditor editor_;
  const Declaration& declaration_;
  const Entity& entity_;
};

/// A main program may have no header.
StatementIndex firstAfterHeader(const ParsedFile& file, const Scope& scope) {
  const bool opensScope = file.nesting.next[scope.begin] == scope.end;
  return scope.begin + (opensScope ? 1 : 0);
}

Edits changeWhere(const ParsedFile& file, const Symbol& symbol, const DeclarationChange& change,
                  llvm::function_ref<bool(StatementIndex, const AttributeSpec&)> isRemoved) {
  for (const StatementIndex index : Children(file.nesting, firstAfterHeader(file, *symbol.owner), symbol.owner->end)) {
    const auto* declaration = file.statements[index]->as<Declaration>();
    const Entity* entity = declaration && !declaration->error ? findEntity(*declaration, symbol.name) : nullptr;
    if (!entity)
      continue;
    for (const AttributeSpec& spec : declaration->attributes)
      if (isRemoved(index, spec) &&
          (declaration->type || (!change.deferShape && (change.add.empty() || !spec.group.empty()))))
        return EntityEditor(file, index, *declaration, *entity).change(&spec, change);
  }
  return {};
}

/// The first statement past the scope's specification part.
StatementIndex specificationEnd(const ParsedFile& file, const Scope& scope) {
  StatementIndex end = firstAfterHeader(file, scope);
  for (const StatementIndex index : Children(file.nesting, end, scope.end)) {
    const Statement& statement = *file.statements[index];
    if (statement.kind >= StatementKind::Assignment || statement.kind == StatementKind::Contains ||
        statement.kind == StatementKind::End)
      break;
    if (!statement.as<Directive>())
      end = file.nesting.next[index];
  }
  return end;
}

/// How the preprocessor's lines between the last declaration and the first executable statement bear on a new
/// declaration.
struct Conditionals {
  /// They close a conditional, or another build has a USE, an IMPLICIT or the like there.
  bool mustBeFollowed = false;
  /// They leave one open, or another build has an executable statement there.
  bool mustBePreceded = false;
};

Conditionals conditionalsIn(llvm::StringRef text) {
  static constexpr llvm::StringLiteral specifications[] = {
      "use",       "implicit", "import", "include",   "integer",   "real",   "double",     "complex",   "logical",
      "character", "type",     "class",  "dimension", "parameter", "common", "attributes", "interface", "external"};
  Conditionals found;
  int depth = 0;
  bool isContinued = false;
  for (const llvm::StringRef whole : llvm::drop_begin(llvm::split(text, '\n'))) {
    llvm::StringRef line = whole.split('!').first.trim();
    if (line.consume_front("#")) {
      line = line.ltrim();
      found.mustBeFollowed |= line.starts_with("include") || (depth == 0 && !line.starts_with("if"));
      depth += line.starts_with("if") ? 1 : line.starts_with("endif") && depth > 0 ? -1 : 0;
    } else if (depth > 0 && !line.empty() && !std::exchange(isContinued, line.ends_with("&"))) {
      const bool specifies =
          line.contains("::") || llvm::is_contained(specifications, line.take_while(isNameCharacter).lower());
      (specifies ? found.mustBeFollowed : found.mustBePreceded) = true;
    }
  }
  found.mustBePreceded |= depth > 0;
  return found;
}

} // namespace

Edits redeclare(const Symbol& symbol, const DeclarationChange& change) {
  const ParsedFilePtr file = syntaxOf(symbol);
  if (!file || symbol.kind == SymbolKind::Associate || (change.deferShape && (symbol.initialised || symbol.isDummy)))
    return {};
  if (change.remove)
    return changeWhere(*file, symbol, change,
                       [&](StatementIndex, const AttributeSpec& spec) { return spec.attribute == *change.remove; });
  const Statement& statement = *file->statements[symbol.site.statement];
  if (statement.kind == StatementKind::TypeDeclaration && !statement.error) {
    const auto& declaration = *statement.as<Declaration>();
    const Entity* entity = findEntity(declaration, symbol.name);
    const bool boundsElsewhere = symbol.rank > 0 && entity && boundsOf(declaration, *entity).empty();
    if (!entity || (change.deferShape && boundsElsewhere))
      return {};
    if (Edits edits = EntityEditor(*file, symbol.site.statement, declaration, *entity).change(nullptr, change);
        !edits.empty())
      return edits;
  }
  // Without a declaration that can be changed, the attribute gets a statement of its own.
  if (change.deferShape || symbol.isComponent() || change.add == "parameter")
    return {};
  const StatementEditor header(*file, symbol.owner->begin);
  const bool isCuda = change.add == "device" || change.add == "managed" || change.add == "constant" ||
                      change.add == "pinned" || change.add == "unified";
  return addDeclarations(
      *file, *symbol.owner,
      {header.cased(isCuda ? "attributes(" + change.add + ")" : change.add) + " :: " + symbol.spelling.str()});
}

Edits moveToMemory(const Symbol& symbol, Memory memory) {
  DeclarationChange change{.add = memory == Memory::Host ? "" : spellingOf(attributeOf(memory)).str()};
  if (symbol.hasMemoryAttribute())
    change.remove = attributeOf(symbol.memory);
  return change.remove || !change.add.empty() ? redeclare(symbol, change) : Edits();
}

Edits removeAttributeAt(const Symbol& symbol, const Site& site) {
  const ParsedFilePtr file = syntaxOf(symbol);
  const auto isAtSite = [&](StatementIndex index, const AttributeSpec& spec) {
    return index == site.statement && spec.span == site.span;
  };
  return file ? changeWhere(*file, symbol, {}, isAtSite) : Edits();
}

Edits removeEntity(const ParsedFile& file, StatementIndex statement, Name name) {
  const auto* declaration = file.statements[statement]->as<Declaration>();
  const Entity* entity = declaration ? findEntity(*declaration, name) : nullptr;
  if (!entity)
    return {};
  const StatementEditor editor(file, statement);
  return declaration->entities.size() == 1 ? editor.removeWhole() : editor.removeItem(entity->span);
}

Edits moveToModule(const Symbol& symbol) {
  const ParsedFilePtr file = syntaxOf(symbol);
  const Scope* module = file ? symbol.owner->enclosingUnit().host : nullptr;
  if (!module || !module->isModule() || symbol.isDummy || !lookup(*module, symbol.name).missing())
    return {};
  const StatementIndex index = symbol.site.statement;
  const auto* declaration = file->statements[index]->as<Declaration>();
  if (!declaration || !declaration->type || symbol.memorySite.statement != index)
    return {};
  // Names of the procedure are out of reach there.
  bool needsLocals = false;
  const std::string copy =
      EntityEditor(*file, index, *declaration, *findEntity(*declaration, symbol.name)).rewritten(nullptr, {});
  forEachWord(copy, [&](llvm::StringRef word) {
    needsLocals |= Name::of(word) != symbol.name && lookupWithoutHost(*symbol.owner, Name::of(word)).first();
  });
  // Under implicit typing another procedure may have a local of that name, which would become the module's.
  bool isTaken = false;
  for (const Scope* other : module->children)
    if (other->kind == ScopeKind::Procedure && lookupWithoutHost(*other, symbol.name).missing())
      for (StatementIndex at = other->begin; at < other->end; ++at)
        forEachWord(file->source->statements[at].text,
                    [&](llvm::StringRef word) { isTaken |= Name::of(word) == symbol.name; });
  return needsLocals || isTaken
             ? Edits()
             : together({removeEntity(*file, index, symbol.name), addDeclarations(*file, *module, {copy})});
}

Edits addDeclarations(const ParsedFile& file, const Scope& scope, llvm::ArrayRef<std::string> lines) {
  const StatementIndex end = specificationEnd(file, scope);
  if (end >= scope.end)
    return {};
  // The line above gives the indentation, unless it may not always be compiled.
  const SourceStatement& above = file.source->statements[end ? end - 1 : 0];
  const Location below = file.source->statements[end].extent;
  const llvm::StringRef between = end > scope.begin && above.extent.file == below.file
                                      ? file.textOf(below.file).text({above.extent.span.end, below.span.begin})
                                      : "";
  const Conditionals conditionals = conditionalsIn(between);
  const bool mayFollowAbove =
      end > scope.begin && !above.conditional && above.extent.file == below.file && !conditionals.mustBeFollowed;
  if (mayFollowAbove && (end > scope.begin + 1 || conditionals.mustBePreceded))
    return StatementEditor(file, end - 1).insertAfter(lines);
  return conditionals.mustBePreceded ? Edits() : StatementEditor(file, end).insertBefore(lines);
}

Edits addUse(const ParsedFile& file, const Scope& scope, llvm::StringRef module) {
  const Scope& unit = scope.enclosingUnit();
  if (unit.kind == ScopeKind::DerivedType)
    return addUse(file, *unit.host, module);
  const StatementIndex first = firstAfterHeader(file, unit);
  if (first >= unit.end)
    return {};
  const StatementEditor header(file, unit.begin);
  const std::string line = header.cased("use ") + module.str();
  const SourceStatement& next = file.source->statements[first];
  const bool plainNext = next.role == StatementRole::Code && !next.conditional &&
                         next.extent.file == file.source->statements[unit.begin].extent.file;
  return plainNext || first == unit.begin ? StatementEditor(file, first).insertBefore({line})
                                          : header.insertAfter({"  " + line});
}

std::string freshName(const Scope& scope, llvm::StringRef wanted) {
  const auto taken = [&](const std::string& name) {
    const ParsedFilePtr file = scope.unit->syntax();
    // Under implicit typing a name may be in use without a declaration.
    bool used = lookup(scope, Name::of(name)).first() != nullptr;
    for (StatementIndex index = scope.enclosingUnit().begin; file && !used && index < scope.enclosingUnit().end;
         ++index)
      forEachWord(file->source->statements[index].text,
                  [&](llvm::StringRef word) { used |= word.equals_insensitive(name); });
    return used;
  };
  std::string name = wanted.str();
  for (unsigned number = 2; taken(name); ++number)
    name = wanted.str() + std::to_string(number);
  return name;
}

} // namespace gpuls::fortran
