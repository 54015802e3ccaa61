#include "server/engine/index/label_edits.h"

#include "analysis/fortran/edit/statement_editor.h"
#include "analysis/fortran/source/line_markers.h"
#include "analysis/fortran/source/source_form.h"
#include "server/engine/index/c_words.h"

namespace gpuls::indexing {
namespace {

using namespace fortran;
using Bound = Bridge::Bound;
using Distance = std::pair<size_t, bool>;

Location placeOf(const Bound& bound) { return bound.binding.procedure->location; }

bool hasWordInAnyCase(llvm::StringRef text, llvm::StringRef name) { return hasWord(text.lower(), name.lower()); }

Edits relabel(const Bound& bound, llvm::StringRef newName) {
  const ParsedFile& file = *bound.analysis->syntax;
  const StatementIndex index = bound.binding.statement;
  const auto* header = file.statements[index]->as<ProcedureHeader>();
  const auto* declaration = file.statements[index]->as<Declaration>();
  if (declaration && declaration->entities.size() > 1)
    return {};
  const AttributeSpec& bind = *std::ranges::find(header ? header->prefixes : declaration->attributes, Attribute::Bind,
                                                 &AttributeSpec::attribute);
  const StatementEditor editor(file, index);
  const SourceStatement& statement = file.source->statements[index];
  const bool hasLabel = bind.arguments.size() > 1;
  const Span replaced =
      hasLabel ? bind.arguments[1]->operands.front()->name.span : Span{bind.span.end - 1, bind.span.end - 1};
  const std::string quote(1, hasLabel ? statement.text[replaced.begin] : '"');
  Edits edits = editor.replace(replaced, (hasLabel ? "" : editor.cased(", name=")) + quote + newName.str() + quote);
  for (TextEdit& edit : edits) {
    const SourceFile& source = file.textOf(edit.location.file);
    const Span line = source.lineSpan(source.lineOf(edit.location.span.begin));
    if (!statement.fixedForm && line.size() + edit.text.size() > freeLineLength + edit.location.span.size())
      edit.text.insert(0, ("&" + source.lineEnd() + "    ").str());
  }
  return edits;
}

class LabelSearch {
public:
  LabelSearch(ProjectIndex& index, Bridge& bridge, const RenameGroup& group)
      : engine_(index.engine()), texts_(index.texts()), bridge_(bridge), group_(group),
        bindings_(bridge.allBindings(group.name)), ownHomes_(group.definingFiles) {
    const auto definesLabel = [](const Mention& each) {
      return each.has(UseRole::Defines) && each.symbol().hasCLinkage;
    };
    otherHomes_ = filesOf(placesOf(group.others, definesLabel));
    FileSet inFortran;
    for (const Bound& bound : bindings_)
      if (bound.binding.isDefinition)
        inFortran.insert(placeOf(bound).file);
    for (const FileId home : inFortran) {
      const bool isCalled = group.definingFiles.empty() && llvm::any_of(group.declaringFiles, [&](FileId caller) {
                              return distance(caller, {home}) == distance(caller, inFortran);
                            });
      (isCalled ? ownHomes_ : otherHomes_).insert(home);
    }
  }

  LabelEdits run(llvm::StringRef newName) {
    if (std::string why = findOtherUse(newName); !why.empty())
      return {{.refusal = std::move(why)}};
    LabelEdits result;
    std::set<Location> edited;
    for (const Bound& bound : bindings_) {
      const Location place = placeOf(bound);
      const Distance own = distance(place.file, ownHomes_);
      const Distance other = distance(place.file, otherHomes_);
      if (own > other || !edited.insert(place).second)
        continue;
      if (own == other && !ownHomes_.empty())
        return refusal("a Fortran interface may stand for this " + inQuotes(group_.name) + " or for another", place);
      const Edits edits = relabel(bound, newName);
      if (edits.empty() || LineMarkers(engine_.files()).touchesGenerated(edits))
        return refusal("the name that Fortran has for " + inQuotes(group_.name) + " cannot be edited", place);
      llvm::append_range(result.renaming.edits, edits);
      result.isDefinedInFortran |= bound.binding.isDefinition;
    }
    return result;
  }

private:
  LabelEdits refusal(const std::string& why, Location place) { return {{.refusal = texts_.withPlace(why, place)}}; }

  Distance distance(FileId from, const FileSet& homes) const {
    Distance least{SIZE_MAX, true};
    for (const FileId home : homes)
      least = std::min(least, distanceBetween(from, home, engine_.files()));
    return least;
  }

  bool mayBeOwn(FileId file) const { return distance(file, ownHomes_) <= distance(file, otherHomes_); }

  /// A variable, a label that is an expression, or a procedure in an inactive branch.
  Location findUnknownBinding(const FileAnalysis& analysis) const {
    const LogicalSource& source = *analysis.syntax->source;
    std::set<StatementIndex> known;
    for (const bridge::Binding& binding : bridge::bindingsOf(analysis))
      known.insert(binding.statement);
    const auto binds = [&](llvm::StringRef text) {
      return hasWordInAnyCase(text, "bind") && hasWordInAnyCase(text, group_.name);
    };
    for (const auto [index, statement] : llvm::enumerate(source.statements))
      if (!known.contains(index) && binds(statement.text))
        return statement.extent;
    for (const InactiveBranch& branch : source.inactiveBranches)
      if (binds(analysis.syntax->textOf(branch.lines.file).text(branch.lines.span)))
        return branch.lines;
    return {};
  }

  std::string findOtherUse(llvm::StringRef newName) {
    Workspace& workspace = engine_.workspace();
    const std::string name = inQuotes(group_.name);
    for (const FileId file : workspace.filesMentioning(group_.name))
      if (const FileAnalysisPtr analysis = mayBeOwn(file) ? workspace.analyse(file) : nullptr)
        if (const Location place = findUnknownBinding(*analysis); place.valid())
          return texts_.withPlace("Fortran binds " + name + " in a way that a rename cannot follow", place);
    if (llvm::StringRef external = group_.name; external.consume_back("_") && !external.empty())
      for (const FileId file : workspace.filesMentioning(external))
        if (const llvm::StringRef text = texts_.textOf(file)->text();
            mayBeOwn(file) && hasWordInAnyCase(text, external))
          return texts_.withPlace(name + " is the linker's name for Fortran's " + inQuotes(external),
                                  {file, {static_cast<uint32_t>(text.find_insensitive(external))}});
    for (const Bound& bound : bridge_.allBindings(newName))
      if (mayBeOwn(placeOf(bound).file) && bound.binding.isDefinition)
        return texts_.withPlace(inQuotes(newName) + " is the name in C of a Fortran procedure", placeOf(bound));
    return "";
  }

  Engine& engine_;
  ProjectTexts& texts_;
  Bridge& bridge_;
  const RenameGroup& group_;
  std::vector<Bound> bindings_;
  /// The files, in either language, that define the group, and those that define something else with its label.
  FileSet ownHomes_;
  FileSet otherHomes_;
};

} // namespace

LabelEdits renameLabels(ProjectIndex& index, Bridge& bridge, const RenameGroup& group, llvm::StringRef newName) {
  return LabelSearch(index, bridge, group).run(newName);
}

} // namespace gpuls::indexing
