#include "analysis/fortran/ide/hover.h"

#include "analysis/base/byte_sizes.h"
#include "analysis/fortran/host/file_hosts.h"
#include "analysis/fortran/ide/describe.h"
#include "analysis/fortran/ide/directive_hover.h"
#include "analysis/fortran/ide/doc_comments.h"
#include "analysis/fortran/ide/intrinsic_docs.h"
#include "analysis/fortran/ide/name_at.h"
#include "analysis/fortran/ide/occurrences.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/sema/storage_size.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

std::string placeUnderMode(const Symbol& symbol, MemoryMode mode) {
  const bool moved = symbol.kind == SymbolKind::Variable && symbol.memory == Memory::Host &&
                     (mode == MemoryMode::Unified || (mode == MemoryMode::Managed && symbol.isAllocatableOrPointer()));
  if (!moved)
    return placeOf(symbol);
  return std::string("Lives in ") + (mode == MemoryMode::Managed ? "managed" : "unified") +
         " memory, which host and device both reach, because of the memory mode.";
}

/// A library's dummy may take any type or memory. It is shown with those of its argument, if the call gives one.
std::string libraryDummy(const Symbol& dummy, const Call* call) {
  const Value* actual = nullptr;
  for (const Argument& argument : call ? call->arguments : llvm::ArrayRef<Argument>())
    if (argument.dummy == &dummy)
      actual = argument.actual;
  std::string text = declarationOf(dummy);
  llvm::SmallVector<llvm::StringRef, 2> freedoms;
  if (dummy.type == Type{TypeCategory::Any}) {
    freedoms.push_back("any type");
    if (actual && actual->type.known())
      text.replace(0, spellingOf(dummy.type).size(), spellingOf(actual->type));
  }
  if (dummy.ignored.memory) {
    freedoms.push_back("host or device");
    if (const size_t colons = text.find(" ::"); actual && hasAttribute(actual->memory) && colons != std::string::npos)
      text.insert(colons, ", " + spellingOf(attributeOf(actual->memory)).str());
  }
  return freedoms.empty() ? text : text + "  ! " + llvm::join(freedoms, ", ");
}

std::string historyInFile(const FileView& view, const Symbol& symbol) {
  if (symbol.kind != SymbolKind::Variable || symbol.rank <= 0 || !isOnGpu(symbol) || runsOnDevice(symbol.owner->space))
    return "";
  std::vector<host::Milestone> history = FileHosts(view.analysis, nullptr).historyOf(symbol);
  std::erase_if(history, [&](const host::Milestone& step) { return step.location.file != view.analysis.file; });
  return host::describeHistory(history, view.text());
}

std::string withMembers(const Symbol& symbol, const Call* call) {
  constexpr size_t mostMembers = 40;
  llvm::SmallVector<const Symbol*> members;
  if (symbol.interface) {
    llvm::append_range(members, symbol.interface->dummies);
    members.push_back(symbol.interface->result);
  } else if (symbol.kind == SymbolKind::Generic) {
    llvm::append_range(members, symbol.specifics);
  } else if (symbol.kind == SymbolKind::DerivedType) {
    llvm::append_range(members, llvm::make_filter_range(symbol.scope->declared,
                                                        [](const Symbol* member) { return member->isData(); }));
  }
  llvm::erase(members, nullptr);
  std::string text = declarationOf(symbol);
  for (const Symbol* member : llvm::ArrayRef(members).take_front(mostMembers))
    text += "\n  " + (member->isDummy && member->isBuiltin() ? libraryDummy(*member, call) : declarationOf(*member));
  return members.size() > mostMembers ? text + "\n  ! and " + std::to_string(members.size() - mostMembers) + " more"
                                      : text;
}

Hover macroHover(const FileView& view, const Occurrence& macro) {
  Hover result{macro.location.span, "#define " + view.textAt(macro.location).str()};
  if (macro.entity.valid()) {
    const SourceFile& file = view.syntax.textOf(macro.entity.file);
    result.declaration = file.text(file.lineSpan(file.lineOf(macro.entity.span.begin))).trim().str();
    return result;
  }
  for (const MacroUse& use : view.syntax.source->macroUses)
    if (use.name == macro.location)
      result.declaration += " " + use.replacement.str();
  result.paragraphs.emplace_back("Defined by the settings or the compiler.");
  return result;
}

/// Also where the statement is unfinished, so that there is no call.
const Intrinsic* intrinsicAt(const FileView& view, uint32_t offset, NameAt& found) {
  if (found.call || !found.meanings.empty())
    return found.call && (!found.call->named || found.call->named->kind != SymbolKind::Generic) ? found.call->intrinsic
                                                                                                : nullptr;
  const StatementIndex index = view.statementAt({view.analysis.file, {offset, offset}});
  if (index == noStatement || !view.syntax.statements[index]->error || !view.extentOf(index).span.touches(offset))
    return nullptr;
  const llvm::StringRef text = view.text().text();
  const uint32_t begin = wordStart(text, offset);
  const llvm::StringRef word = text.drop_front(begin).take_while(isNameCharacter);
  found.span = {begin, begin + static_cast<uint32_t>(word.size())};
  return text.drop_front(found.span.end).ltrim().starts_with("(") ? findIntrinsic(Name::of(word)) : nullptr;
}

std::string withSize(std::string place, const Symbol& symbol) {
  if (const auto bytes =
          symbol.kind == SymbolKind::Variable && !symbol.isAllocatableOrPointer() ? byteSize(symbol) : std::nullopt)
    place += (place.empty() ? "Size: " : " Size: ") + bytesInWords(*bytes) + ".";
  return place;
}

} // namespace

std::optional<Hover> hover(const FileView& view, uint32_t offset) {
  NameAt found = nameAt(view, offset);
  if (const auto* macro = llvm::find_if(found.meanings, std::mem_fn(&Occurrence::isMacro));
      macro != found.meanings.end())
    return macroHover(view, *macro);
  if (std::optional<Hover> directive = directiveHover(view, offset))
    return directive;
  if (const Intrinsic* intrinsic = intrinsicAt(view, offset, found))
    return Hover{found.span, headerOf(*intrinsic), documentationOf(*intrinsic)};
  if (!found.symbol())
    return std::nullopt;
  const Call* call = found.call;
  const Symbol& named = *found.symbol();
  const Symbol& symbol = call && call->procedure    ? *call->procedure
                         : call && call->definition ? *call->definition
                                                    : named;
  Hover result{found.span, withMembers(symbol, call)};
  // The names of a library's specifics are ours, not the vendor's.
  if (symbol.isBuiltin() && named.isBuiltin())
    result.declaration = llvm::join(llvm::split(result.declaration, symbol.spelling), named.spelling);
  const RoleInRegions role = roleInRegions(view, offset, symbol);
  llvm::append_range(result.paragraphs, role.paragraphs);
  if (std::string place =
          withSize(role.isOtherCopy ? "" : placeUnderMode(symbol, view.analysis.settings.memory), symbol);
      !place.empty())
    result.paragraphs.push_back(std::move(place));
  if (std::string history = historyInFile(view, symbol); !history.empty())
    result.paragraphs.push_back(std::move(history));
  std::string documentation = documentationOf(symbol);
  for (const Symbol* other : {symbol.interface, &named})
    if (documentation.empty() && other)
      documentation = documentationOf(*other);
  for (const llvm::StringRef paragraph : llvm::split(documentation, "\n\n"))
    if (!paragraph.empty())
      result.paragraphs.push_back(paragraph.str());
  return result;
}

} // namespace gpuls::fortran
