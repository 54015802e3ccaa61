#include "analysis/fortran/host/hidden_uses.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/sema/lookup.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

void escape(ProcedureBuilder& builder, const Symbol& variable) {
  if (const host::PlaceId place = builder.placeOf(variable); place != host::noPlace) {
    builder.place(place).isOptional = false;
    builder.add(host::Escape{place}, builder.locateStatement());
  }
}

/// `!$ x = 1` and `!@cuf x = 1`, which other options turn into statements.
void escapeSwitchedOffLines(ProcedureBuilder& builder) {
  const ParsedFile& file = *builder.analysis().syntax;
  const llvm::StringRef text = writtenTextOf(file, *builder.body().scope);
  for (const char mark : {'$', '@'})
    for (size_t at = text.find(mark, 1); at != llvm::StringRef::npos; at = text.find(mark, at + 1)) {
      const llvm::StringRef line = text.drop_front(at + 1).split('\n').first;
      const bool isOff = mark == '$' ? line.starts_with(" ") : !file.cuda || !line.starts_with_insensitive("cuf");
      if (isOff && llvm::StringRef("!cC*").contains(text[at - 1]))
        escapeNamesIn(builder, line);
    }
}

} // namespace

llvm::StringRef writtenTextOf(const ParsedFile& file, const Scope& scope) {
  const Location first = file.source->statements[scope.begin].extent;
  const Location last = file.source->statements[scope.end - 1].extent;
  return first.file == last.file && first.span.begin <= last.span.end
             ? file.textOf(first.file).text({first.span.begin, last.span.end})
             : "";
}

bool isOpaque(const FileAnalysis& analysis, const Body& body) {
  const ParsedFile& file = *analysis.syntax;
  if (file.lacksMacros || analysis.lacksContext || body.scope->open || body.scope->isModule() ||
      body.scope->begin >= body.scope->end)
    return true;
  // An internal procedure that cannot be read may use any variable of its host.
  for (StatementIndex index = body.scope->begin; index < body.scope->end; ++index) {
    const Statement& statement = *file.statements[index];
    const SourceStatement& source = file.source->statements[index];
    if (((statement.error || source.damaged) && statement.kind != Kind::Offload && statement.kind != Kind::Ignored) ||
        source.mayUseUnknownMacros ||
        llvm::is_contained({Kind::Unrecognised, Kind::MissingInclude, Kind::Entry}, statement.kind))
      return true;
  }
  return llvm::any_of(body.all, [](const Action* action) { return isBroken(*action); });
}

void escapeNamesIn(ProcedureBuilder& builder, llvm::StringRef text) {
  const Scope& own = *builder.body().scope;
  forEachWord(text, [&](llvm::StringRef word) {
    const Name name = Name::of(word);
    const Symbol* found = builder.following() == Following::All ? lookup(own, name).first() : own.symbols.lookup(name);
    if (found)
      escape(builder, *found);
    for (const Scope* block : builder.blocks())
      if (const Symbol* local = block->symbols.lookup(name))
        escape(builder, *local);
  });
}

void escapeHiddenNames(ProcedureBuilder& builder) {
  const ParsedFile& file = *builder.analysis().syntax;
  const Scope& scope = *builder.body().scope;
  for (const InactiveBranch& branch : file.source->inactiveBranchesWithin(scope.begin, scope.end))
    for (const llvm::StringRef line : llvm::split(file.textOf(branch.lines.file).text(branch.lines.span), '\n'))
      escapeNamesIn(builder, line.ltrim().starts_with("!$") ? line.ltrim().drop_front(2) : line);
  escapeSwitchedOffLines(builder);
  for (StatementIndex index = scope.begin; index < scope.end; ++index)
    if (llvm::is_contained({Kind::Namelist, Kind::Data, Kind::Equivalence}, file.statements[index]->kind))
      escapeNamesIn(builder, file.source->statements[index].text);
  for (const Action* action : builder.body().all)
    if (llvm::is_contained({Kind::Namelist, Kind::Data, Kind::Equivalence}, action->kind) ||
        action->definesStatementFunction)
      forEachValue(*action, [&](const Value& value) {
        walk(value, [&](const Value& part) {
          if (part.kind == ValueKind::Object)
            escape(builder, *part.symbol);
          return true;
        });
      });
}

bool mayCall(const ParsedFile& file, const InactiveBranch& branch) {
  const llvm::StringRef text = file.textOf(branch.lines.file).text(branch.lines.span);
  return llvm::any_of(std::initializer_list<llvm::StringRef>{"call", "cuda", "hip", "!$", "include", "return", "stop"},
                      [&](llvm::StringRef word) { return text.contains_insensitive(word); });
}

void forgetAllIn(ProcedureBuilder& builder, const Action& action) {
  host::Call event{.reachesGlobals = false, .mayKeep = false};
  forEachValue(action, [&](const Value& value) {
    walk(value, [&](const Value& part) {
      event.reachesGlobals |= part.call && !part.call->intrinsic;
      if (part.symbol && (part.kind == ValueKind::Object || part.kind == ValueKind::Keyword)) {
        const Symbol& variable = part.kind == ValueKind::Object ? variableOf(part) : *part.symbol;
        builder.noteWrite(variable, action);
        const host::PlaceId place = builder.placeOf(variable);
        if (place != host::noPlace)
          event.arguments.push_back(
              {.region = {place}, .byReference = action.kind != Kind::Assignment && action.kind != Kind::Do});
      }
      return true;
    });
  });
  if (event.reachesGlobals || !event.arguments.empty())
    builder.add(std::move(event), builder.locateStatement());
}

} // namespace gpuls::fortran
