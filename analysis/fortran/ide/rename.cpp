#include "analysis/fortran/ide/rename.h"

#include "analysis/fortran/ide/name_at.h"
#include "analysis/fortran/ide/name_clash.h"
#include "analysis/fortran/ide/navigation.h"
#include "analysis/fortran/ide/rename_search.h"
#include "analysis/fortran/source/characters.h"
#include "analysis/fortran/source/sentinel.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

using Named = NameSurvey::Entity;
using Reading = RenameSearch::Reading;

constexpr llvm::StringLiteral noNameHere = "there is no name here that can be renamed";

/// The name under the cursor, which may have a meaning only in another configuration.
struct Target {
  Span span;
  Name name;
  std::string refusal;
  /// Only a search can tell whether the project defines it.
  bool isInDoubt = false;
};

/// Whether a word that means nothing under these settings may be a name under others.
bool mayBeName(const FileView& view, Location word) {
  const LogicalSource& source = *view.syntax.source;
  const auto holds = [&](Location outer) { return outer.file == word.file && outer.span.contains(word.span); };
  if (const auto comment = llvm::find_if(source.comments, holds); comment != source.comments.end())
    return sentinelAt(view.textAt(*comment), source.form).kind != Sentinel::Kind::None;
  if (llvm::any_of(source.inactiveBranches, [&](const InactiveBranch& branch) { return holds(branch.lines); }))
    return true;
  const StatementIndex index = view.statementAt(word);
  if (index == noStatement || !holds(view.extentOf(index)))
    return false;
  const Statement& statement = *view.syntax.statements[index];
  return !view.syntax.locate(index, statement.keyword).span.contains(word.span) ||
         statement.kind == StatementKind::Assignment;
}

Target wordAtCursor(const Query& query) {
  const llvm::StringRef text = query.view.text().text();
  const uint32_t begin = wordStart(text, query.offset);
  const llvm::StringRef word = text.substr(begin).take_while(isNameCharacter);
  const Span span{begin, begin + static_cast<uint32_t>(word.size())};
  if (word.empty() || !llvm::isAlpha(word.front()) || !mayBeName(query.view, {query.view.analysis.file, span}))
    return {};
  return {span, Name::of(word), "", /*isInDoubt=*/true};
}

Target targetOf(const Query& query, const NameAt& name) {
  if (name.span.empty())
    return wordAtCursor(query);
  const std::string shown = inQuotes(query.view.text().text(name.span));
  if (name.meanings.empty())
    return {name.span, name.call->name.name, name.call->intrinsic ? shown + " is an intrinsic procedure" : "",
            /*isInDoubt=*/true};
  const Occurrence& first = name.meanings.front();
  Target target{name.span, writtenName(query.view, first)};
  if (first.isMacro)
    target.refusal = shown + " is a macro, which other builds may define or test too";
  else if (!llvm::all_of(target.name.str(), isNameCharacter))
    target.refusal = "an operator cannot be renamed";
  for (const Occurrence& meaning : name.meanings) {
    const Symbol* symbol = meaning.symbol;
    if (!symbol || target.name != symbol->name || !target.refusal.empty() || meaning.role == Occurrence::Role::Inactive)
      continue;
    const Symbol& body = *bodyOf(query.workspace, *symbol).symbol;
    target.isInDoubt |= isDeclaredOnly(body);
    if (symbol->isBuiltin() || symbol->has(Attribute::Intrinsic))
      target.refusal = shown + " belongs to the compiler or one of its libraries";
    else if (symbol->unit().fromElsewhere)
      target.refusal = shown + " belongs to a module from outside the project";
    else if (isBoundByName(body))
      target.refusal = whyBound(target.name);
  }
  return target;
}

std::string whyNoName(llvm::StringRef name) {
  if (name.empty() || !llvm::isAlpha(name.front()) || !llvm::all_of(name, isNameCharacter))
    return inQuotes(name) + " is no Fortran name: a letter must come first, then letters, digits or '_'";
  return name.size() > maxNameLength ? "a Fortran name has at most 63 characters" : "";
}

std::string whyNoTypeName(const NameAt& name, llvm::StringRef newName) {
  static constexpr llvm::StringLiteral intrinsicTypes[] = {"integer",       "real",    "doubleprecision", "complex",
                                                           "doublecomplex", "logical", "character"};
  const bool isType = llvm::any_of(name.meanings, [](const Occurrence& meaning) {
    const Symbol* symbol = meaning.symbol && meaning.symbol->shadowed ? meaning.symbol->shadowed : meaning.symbol;
    return symbol && symbol->kind == SymbolKind::DerivedType;
  });
  return isType && llvm::is_contained(intrinsicTypes, newName.lower())
             ? inQuotes(newName) + " is the name of an intrinsic type"
             : "";
}

/// What stops the group from having any other name.
std::string findObstacle(const RenameSearch& search) {
  const NameGroup& group = search.group();
  std::string whyUndefined;
  for (const Reading& reading : search.readings()) {
    for (const NameSurvey& survey : reading.surveys) {
      for (const NameSurvey::Obstacle& obstacle : survey.obstacles)
        if (!reading.isImpossible && group.contains(obstacle.subject))
          return obstacle.why;
      for (const NameSurvey::External& external : survey.externals)
        if (whyUndefined.empty() && group.contains(external.key))
          whyUndefined = external.whyUndefined;
    }
  }
  return group.has(&Named::isDefined) ? "" : whyUndefined;
}

class Renamer {
public:
  Renamer(const Query& query, const Target& target, llvm::StringRef newName)
      : query_(query), names_{target.name, Name::of(newName)}, newName_(newName),
        search_(query, target.span, names_, newName), group_(search_.group()) {}

  Renaming run(const CSources& cSources) {
    if (query_.cancellation.cancelled())
      return {.refusal = "the rename was cancelled"};
    if (search_.unreadable() != FileId::None)
      return {.refusal = inQuotes(query_.workspace.files().pathOf(search_.unreadable())) + " could not be read"};
    if (group_.places.empty())
      return {.refusal = noNameHere.str()};
    const bool keepsName = names_.to == names_.from;
    std::string why = findObstacle(search_);
    if (why.empty() && !keepsName)
      why = findClashes();
    if (why.empty())
      why = findMacroOfNewName();
    if (why.empty() && !keepsName)
      why = findLinkedUse(cSources);
    return why.empty() ? layOut() : Renaming{.refusal = why};
  }

private:
  std::string findClashes() {
    llvm::DenseSet<EntityKey> symbols;
    for (const Named* entity : group_.entities)
      symbols.insert(entity->symbol);
    const NameChange change{&symbols,
                            group_.places,
                            names_.from,
                            names_.to,
                            newName_,
                            group_.has(&Named::isGlobal),
                            group_.has(&Named::isCommonBlock)};
    for (const Reading& reading : search_.readings()) {
      std::vector<FileId> files;
      for (const NameSurvey& survey : reading.surveys)
        if (!reading.isImpossible && (survey.mayClash || search_.text().of(survey.texts.front()->id()).hasTo))
          files.push_back(survey.file);
      std::vector<std::string> clashes(files.size());
      search_.forEachFile(reading, files, [&](size_t index, const Query& query) {
        const FileView& view = query.view;
        // Such a fragment is judged as part of the file that includes it.
        if (!view.analysis.lacksContext || search_.text().includersOf(view.analysis.file).empty())
          clashes[index] = findClash(view, change);
      });
      for (std::string& clash : clashes)
        if (!clash.empty())
          return std::move(clash);
    }
    return "";
  }

  /// A macro that a condition tests is defined by some build, for all of its files.
  std::string findMacroOfNewName() {
    for (const FileId file : search_.text().files()) {
      const BranchScan& scan = search_.text().of(file);
      for (const BranchScan::Conditional& conditional : scan.conditionals) {
        for (const BranchScan::Test& test : conditional.tests) {
          const llvm::StringRef text = test.condition;
          for (size_t at = 0; at < text.size() && test.directive.valid(); at = skipWord(text, at) + 1)
            if (wordAt(text, at) == newName_ && newName_ != "defined")
              return withPlaceOf(test.directive, inQuotes(newName_) + " is a macro in some build");
        }
      }
    }
    for (const MacroSetting& macro : query_.view.analysis.settings.macros)
      if (macro.value && macro.name == newName_)
        return inQuotes(newName_) + " is a macro of the settings";
    return "";
  }

  std::string findLinkedUse(const CSources& cSources) {
    std::vector<Linkage> linkages;
    for (const Named* entity : group_.entities)
      if (entity->linkage.kind != Linkage::Kind::None && !llvm::is_contained(linkages, entity->linkage))
        linkages.push_back(entity->linkage);
    const auto why = [&](Name name, llvm::StringRef label) {
      return inQuotes(label) + (name == names_.from ? " is" : " would be") + " the linker's name for " +
             inQuotes(name.str()) +
             (name == names_.from ? ", and other code uses it" : ", and other code has it already");
    };
    for (const FileId file : search_.text().files())
      for (const BranchScan::Label& label : search_.text().of(file).labels)
        for (const Linkage& linkage : linkages)
          for (const Name name : {names_.from, names_.to})
            if (linkage.yields(name, label.text))
              return withPlaceOf(label.location, why(name, label.text));
    FileStore& files = query_.workspace.files();
    for (const std::string& path : cSources && !linkages.empty() ? cSources() : std::vector<std::string>())
      if (const auto source = files.read(files.idOf(path)))
        for (const Linkage& linkage : linkages)
          for (const Name name : {names_.from, names_.to})
            if (const std::optional<Span> label = linkage.findInC(name, (*source)->text()))
              return withPlace(why(name, (*source)->text(*label)), **source, label->begin);
    return "";
  }

  /// The place lies in a scanned file, whose text the scan holds.
  std::string withPlaceOf(Location place, const std::string& why) const {
    const auto source = query_.workspace.files().read(place.file);
    return source ? withPlace(why, **source, place.span.begin) : why;
  }

  Renaming layOut() const {
    llvm::DenseMap<FileId, std::pair<const SourceFile*, LineLayout>> texts;
    std::set<Location> unbreakable;
    for (const Reading& reading : search_.readings()) {
      for (const NameSurvey& survey : reading.surveys) {
        for (const SourceFilePtr& text : survey.texts)
          texts.try_emplace(text->id(), text.get(), survey.layout);
        for (const NameSurvey::Place& place : survey.places)
          if (place.isUnbreakable)
            unbreakable.insert(place.location);
      }
    }
    std::map<FileId, std::vector<NamePlace>> places;
    for (const Location& place : group_.places)
      places[place.file].push_back({place.span, unbreakable.contains(place)});
    Renaming result;
    for (const auto& [file, own] : places) {
      const auto& [text, layout] = texts.at(file);
      Renaming part = replaceNames(*text, layout, own, newName_);
      if (!part.refusal.empty())
        return part;
      llvm::append_range(result.edits, part.edits);
    }
    return result;
  }

  const Query& query_;
  NamePair names_;
  llvm::StringRef newName_;
  RenameSearch search_;
  const NameGroup& group_;
};

} // namespace

RenameTarget prepareRename(const Query& query) {
  const Target target = targetOf(query, nameAt(query.view, query.offset));
  if (!target.isInDoubt || !target.refusal.empty())
    return {target.span, target.refusal};
  const RenameSearch search(query, target.span, {target.name}, "");
  return search.group().places.empty() ? RenameTarget() : RenameTarget{target.span, findObstacle(search)};
}

Renaming rename(const Query& query, llvm::StringRef newName, const CSources& cSources) {
  const NameAt name = nameAt(query.view, query.offset);
  const Target target = targetOf(query, name);
  if (target.span.empty())
    return {.refusal = noNameHere.str()};
  for (const std::string& why : {target.refusal, whyNoName(newName), whyNoTypeName(name, newName)})
    if (!why.empty())
      return {.refusal = why};
  return Renamer(query, target, newName).run(cSources);
}

} // namespace gpuls::fortran
