#include "analysis/fortran/directives/clause_edits.h"

#include "analysis/fortran/source/source_form.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

constexpr size_t sentinelSize = 5;
constexpr llvm::StringLiteral continuationMark = " &";

/// A place in a directive, with the line that it is on.
class DirectiveLine {
public:
  DirectiveLine(const ParsedFile& file, StatementIndex index, Location place)
      : source_(file.textOf(place.file)), fixedForm_(file.source->statements[index].fixedForm), place_(place),
        line_(source_.lineSpan(source_.lineOf(place.span.begin))) {}

  /// Each piece stays on one line. A leading blank is dropped where a piece starts one.
  Edits replaceWith(llvm::ArrayRef<std::string> pieces) const {
    if (place_.span.end > line_.end)
      return {};
    const llvm::StringRef after = source_.text({place_.span.end, line_.end});
    const size_t tail = codeBeforeComment(after).size();
    const std::string whole = llvm::join(pieces, "");
    size_t column = place_.span.begin - line_.begin;
    // In fixed form, what stands past the last column must stay there.
    const bool hasSequenceField = fixedForm_ && line_.size() > cardLineLength && !after.contains('!');
    if (whole.size() == place_.span.size() || (!hasSequenceField && column + whole.size() + tail <= limit()))
      return {{place_, whole}};
    const std::string start = continuationStart();
    const size_t room = limit() - (fixedForm_ ? 0 : continuationMark.size());
    if (start.empty() || hasSequenceField || column > room)
      return {};
    std::string text;
    const auto continueLine = [&] {
      text += ((fixedForm_ ? "" : continuationMark) + source_.lineEnd() + start).str();
      column = start.size();
    };
    for (llvm::StringRef piece : pieces) {
      if (column + piece.size() > room) {
        continueLine();
        piece = piece.ltrim();
      }
      text += piece;
      column += piece.size();
    }
    if (column + tail > limit())
      continueLine();
    return column + tail > limit() ? Edits() : Edits{{place_, text}};
  }

private:
  size_t limit() const { return fixedForm_ ? cardLineLength : freeLineLength; }

  /// Empty if a macro supplies the sentinel.
  std::string continuationStart() const {
    const llvm::StringRef text = source_.text(line_);
    const llvm::StringRef indent = text.take_while(llvm::isSpace);
    const llvm::StringRef sentinel = text.substr(indent.size(), sentinelSize);
    if (!sentinel.ends_with_insensitive("$acc") && !sentinel.ends_with_insensitive("$omp"))
      return "";
    return fixedForm_ ? (sentinel + "& ").str() : (indent + sentinel + " ").str();
  }

  const SourceFile& source_;
  bool fixedForm_;
  Location place_;
  Span line_;
};

const OffloadClause* clauseToJoin(const OffloadDirective& directive, const NewClause& wanted) {
  const auto* found = llvm::find_if(directive.clauses, [&](const OffloadClause& clause) {
    const auto words = llvm::map_range(clause.words, [](const Ident& word) { return word.name.str(); });
    return clause.is(wanted.name) && clause.hasParentheses && clause.listsVariables() &&
           llvm::join(words, ",") == wanted.modifier;
  });
  return found != directive.clauses.end() ? found : nullptr;
}

/// A line of the directive that another build may not have is no place for a clause.
bool hasConditionalLines(const ParsedFile& file, StatementIndex index) {
  const Location extent = file.source->statements[index].extent;
  return llvm::any_of(llvm::split(file.textOf(extent.file).text(extent.span), '\n'),
                      [](llvm::StringRef line) { return line.ltrim().starts_with("#"); });
}

std::string openingOf(const NewClause& clause) {
  return clause.name + "(" + (clause.modifier.empty() ? "" : clause.modifier + ":");
}

/// Takes an item out of a clause, or the whole clause if it has no other.
Edits removeFromClause(const ParsedFile& file, const Region& region, const OffloadClause& clause, Span item) {
  const SourceStatement& statement = file.source->statements[region.index];
  // In fixed form, a shorter line would pull a sequence number into the directive.
  const Location place = statement.locate(item);
  const SourceFile& source = file.textOf(place.file);
  if (hasConditionalLines(file, region.index) ||
      (statement.fixedForm && source.lineSpan(source.lineOf(place.span.begin)).size() > cardLineLength))
    return {};
  const StatementEditor editor(file, region.index);
  if (clause.items.size() + clause.commonBlocks.size() == 1) {
    const auto begin = static_cast<uint32_t>(statement.text.take_front(clause.span.begin).rtrim(" ,").size());
    return editor.replace({begin, clause.span.end}, "");
  }
  if (Edits edits = editor.removeItem(item); !edits.empty())
    return edits;
  // It starts a continuation line, so the comma after it goes.
  const llvm::StringRef after = statement.text.drop_front(item.end).ltrim();
  const auto afterComma = static_cast<uint32_t>(statement.text.size() - after.size() + 1);
  const bool isFollowed = after.starts_with(",") && !source.text().substr(place.span.end).ltrim(" ,").starts_with("&");
  return isFollowed ? editor.replace({item.begin, afterComma}, "") : Edits();
}

} // namespace

Edits addClauses(const ParsedFile& file, const Region& region, llvm::ArrayRef<NewClause> clauses) {
  const SourceStatement& statement = file.source->statements[region.index];
  if (region.syntax->error || statement.damaged || hasConditionalLines(file, region.index))
    return {};
  const StatementEditor editor(file, region.index);
  // What follows `device_type` holds for that type alone.
  const auto* deviceType = region.isOpenAcc() ? region.syntax->find("device_type") : nullptr;
  const auto end = static_cast<uint32_t>(
      statement.text.take_front(deviceType ? deviceType->span.begin : statement.text.size()).rtrim(" ,").size());
  // One insertion, so that the length of its line is known.
  uint32_t offset = end;
  std::vector<std::string> pieces;
  const OffloadClause* joined = clauses.size() == 1 ? clauseToJoin(*region.syntax, clauses.front()) : nullptr;
  if (joined && statement.isVerbatim({joined->span.end - 1, joined->span.end})) {
    offset = statement.text.take_front(joined->span.end - 1).rtrim().size();
    const std::string written = editor.written(joined->span);
    const bool isTight = joined->items.size() > 1 && !llvm::StringRef(written).contains(", ");
    for (const std::string& item : clauses.front().items)
      pieces.insert(pieces.end(), {",", (isTight ? "" : " ") + item});
  } else {
    for (const NewClause& clause : clauses) {
      std::string lead = " " + editor.cased(openingOf(clause));
      for (const auto [index, item] : llvm::enumerate(clause.items))
        pieces.push_back(std::exchange(lead, " ") + item + (index + 1 == clause.items.size() ? ")" : ","));
    }
  }
  const Edits plain = pieces.empty() ? Edits() : editor.insert(offset, " ");
  return plain.empty() ? Edits() : DirectiveLine(file, region.index, plain.front().location).replaceWith(pieces);
}

Edits moveToClause(const ParsedFile& file, const Region& region, const Symbol& variable, const NewClause& clause,
                   llvm::function_ref<bool(const RegionClause&)> contradicts) {
  Edits edits = addClauses(file, region, clause);
  llvm::SmallVector<const OffloadClause*, 1> left;
  for (const RegionClause& other : region.clauses) {
    if (!other.lists(variable) || !contradicts(other))
      continue;
    left.push_back(other.syntax);
    const Value* item = other.itemFor(variable);
    edits = together({item ? removeFromClause(file, region, *other.syntax, item->span) : Edits(), edits});
  }
  if (!edits.empty() && areApart(edits))
    return edits;
  // A clause that has a continuation line to itself cannot go, but it can give way.
  if (left.size() != 1 || left.front()->items.size() != 1 || !left.front()->commonBlocks.empty() ||
      hasConditionalLines(file, region.index))
    return {};
  return replaceInDirective(file, region.index, left.front()->span,
                            StatementEditor(file, region.index).cased(openingOf(clause)) + clause.items.front() + ")");
}

NewClause clauseToCopyBack(const Region& region, std::string item) {
  const bool isExit = region.form().hasAny({"exit data", "target exit data"});
  if (region.isOpenAcc())
    return {isExit ? "copyout" : "copy", "", {std::move(item)}};
  return {"map", isExit ? "from" : "tofrom", {std::move(item)}};
}

Edits replaceInDirective(const ParsedFile& file, StatementIndex directive, Span span, llvm::StringRef text) {
  const Edits plain = StatementEditor(file, directive).replace(span, text);
  return plain.empty() ? Edits() : DirectiveLine(file, directive, plain.front().location).replaceWith({text.str()});
}

} // namespace gpuls::fortran
