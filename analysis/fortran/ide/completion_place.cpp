#include "analysis/fortran/ide/completion_place.h"

#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using Place = CompletionPlace;

bool startsType(Name name) {
  return isOneOf(name,
                 {"integer", "real", "double", "doubleprecision", "complex", "logical", "character", "type", "class"});
}

/// No word is reserved: a variable or a construct may be called `block`.
bool startsWithKeyword(llvm::StringRef text, const LooseText::Word& first) {
  const llvm::StringRef rest = text.drop_front(first.span.end).ltrim();
  if (rest.starts_with("=") || rest.starts_with("%") || (rest.starts_with(":") && !rest.starts_with("::")))
    return false;
  const Symbol* symbol = first.found.first();
  return !symbol || !symbol->isData() || !rest.starts_with("(") || !rest.contains('=') || rest.contains("::");
}

/// Whether the text has come as far as the name of a unit or a procedure.
bool namesUnit(const LooseText& loose, Name keyword) {
  if (isOneOf(keyword, {"program", "interface", "entry", "subroutine", "function"}))
    return true;
  return keyword != "call" && keyword != Name() && llvm::any_of(loose.words, [](const LooseText::Word& word) {
           return word.depth == 0 && !word.isMember && isOneOf(word.name, {"subroutine", "function"}) &&
                  !word.found.first();
         });
}

/// `end`, or `enddo` and its like.
bool startsEnd(const LooseText::Word& word) {
  return word.name == "end" || (word.name.str().starts_with("end") && !word.found.first() && word.name != "endfile");
}

/// Whether a word here is the first of an item in the outermost brackets.
bool startsItem(llvm::StringRef text, const LooseText& loose) {
  return loose.open.size() == 1 && (text.ends_with("(") || text.ends_with(","));
}

Place placeInBrackets(llvm::StringRef text, const LooseText& loose) {
  const LooseText::Word* head = loose.openHead();
  if (head && isOneOf(head->name, {"associate", "parameter"}) && !head->found.first() && startsItem(text, loose))
    return Place::Nothing;
  if (!head || head->isMember || head->found.first())
    return Place::Expression;
  const Name before = head != loose.words.data() ? head[-1].name : Name();
  if (isOneOf(head->name, {"type", "class", "extends", "is"}) && before != "select")
    return Place::Type;
  return head->name == "procedure"    ? Place::Procedure
         : head->name == "intent"     ? Place::Intent
         : head->name == "attributes" ? Place::CudaAttribute
         : head->name == "submodule"  ? Place::Module
                                      : Place::Expression;
}

Place placeInUse(llvm::StringRef text, const LooseText& loose) {
  const bool hasModule = loose.words.size() > (text.drop_front(3).ltrim().starts_with(",") ? 2 : 1);
  return hasModule ? Place::ExportedName : Place::Module;
}

Place placeInDeclaration(llvm::StringRef text, const LooseText& loose) {
  const size_t colons = text.find("::");
  const Name first = loose.words.front().name;
  if (colons == llvm::StringRef::npos) {
    const bool hasEntity = llvm::any_of(llvm::drop_begin(loose.words), [&](const LooseText::Word& word) {
      return word.depth == 0 && word.name != "precision" && !text.take_front(word.span.begin).rtrim().ends_with(",");
    });
    if (!hasEntity && text.ends_with(","))
      return Place::Attribute;
  }
  if (first == "generic")
    return text.contains("=>") ? Place::AnyName : Place::Nothing;
  // With an interface, the name is a new one. Without, it is that of a procedure, unless `=>` follows.
  const bool hasInterface = loose.words.size() > 1 && loose.words[1].depth > 0 && loose.words[1].head == 0U;
  if (first == "final" || (first == "procedure" && (!hasInterface || text.ends_with("=>"))))
    return Place::Procedure;
  const bool isInValue =
      colons != llvm::StringRef::npos && text.drop_front(colons).contains('=') && !text.ends_with(",");
  return isInValue ? Place::Expression : Place::Nothing;
}

/// After the bracket that follows a statement's keywords, as in `if (…)`.
bool followsCondition(llvm::StringRef text, llvm::ArrayRef<LooseText::Word> rest) {
  return text.ends_with(")") && llvm::all_of(rest, [](const LooseText::Word& word) { return word.depth > 0; });
}

bool isOnlyPrefixes(llvm::StringRef text, const LooseText& loose) {
  return !text.contains("::") && llvm::all_of(loose.words, [](const LooseText::Word& word) {
    return word.depth > 0 || isOneOf(word.name, {"attributes", "elemental", "impure", "pure", "recursive"});
  });
}

Place placeAfterKeyword(Name keyword, llvm::StringRef text, const LooseText& loose) {
  const llvm::ArrayRef<LooseText::Word> rest = llvm::ArrayRef(loose.words).drop_front();
  const Name second = rest.empty() ? Name() : rest.front().name;
  if (keyword == "module")
    return second == "procedure" ? Place::Procedure : Place::Nothing;
  if (isOneOf(keyword, {"public", "private", "import"}))
    return Place::AnyName;
  if (isOneOf(keyword, {"submodule", "block", "blockdata", "external", "dimension"}))
    return Place::Nothing;
  if (isOneOf(keyword, {"namelist", "common"}) && text.count('/') % 2 == 1)
    return Place::Nothing;
  if (startsType(keyword) || isOneOf(keyword, {"procedure", "final", "generic", "enumerator"}))
    return placeInDeclaration(text, loose);
  if (keyword == "implicit")
    return rest.empty() ? Place::AfterImplicit : Place::Nothing;
  if (keyword == "if" && followsCondition(text, rest))
    return Place::Guarded;
  if (keyword == "else" && rest.empty())
    return Place::AfterElse;
  if ((keyword == "elseif" && followsCondition(text, rest)) ||
      (keyword == "else" && second == "if" && followsCondition(text, rest.drop_front())))
    return Place::Then;
  return keyword != Name() && isOnlyPrefixes(text, loose) ? Place::Header : Place::Expression;
}

} // namespace

bool followsCall(const LooseText& loose) {
  size_t names = 0;
  for (const LooseText::Word& word : llvm::reverse(loose.words)) {
    if (word.depth > 0 || word.isMember)
      continue;
    if (names++ == (loose.endsInPercent ? 1 : 0))
      return loose.open.empty() && word.name == "call";
  }
  return false;
}

CompletionPlace placeOfCursor(const TypedStatement& typed, const LooseText& loose) {
  const llvm::StringRef text = llvm::StringRef(typed.text).trim();
  if (loose.endsInString)
    return Place::Nothing;
  if (loose.endsInPercent)
    return Place::Member;
  if (typed.role == StatementRole::CufDirective && loose.open.empty())
    return text.empty() ? Place::CufStart : text.equals_insensitive("kernel") ? Place::CufLoop : Place::CufClause;
  if (typed.role != StatementRole::Code)
    return loose.open.empty() ? Place::Nothing : Place::Expression;
  if (loose.words.empty())
    return Place::StatementStart;
  const LooseText::Word& first = loose.words.front();
  const Name keyword = startsWithKeyword(typed.text, first) ? first.name : Name();
  if (keyword == "use")
    return placeInUse(text, loose);
  if (namesUnit(loose, keyword))
    return Place::Nothing;
  if (!loose.open.empty())
    return placeInBrackets(text, loose);
  if (followsCall(loose) && text.ends_with_insensitive("call"))
    return Place::Subroutine;
  if (keyword != Name() && startsEnd(first) && !text.contains('='))
    return keyword == "end" && loose.words.size() == 1 ? Place::Closing : Place::Nothing;
  return placeAfterKeyword(keyword, text, loose);
}

} // namespace gpuls::fortran
