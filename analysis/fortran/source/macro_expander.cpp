#include "analysis/fortran/source/macro_expander.h"

#include <llvm/Support/SaveAndRestore.h>

namespace gpuls::fortran {
namespace {

constexpr size_t npos = llvm::StringRef::npos;
/// Stands ahead of a macro's name within its own replacement, which must never be expanded, however often it is read.
constexpr llvm::StringLiteral frozenMark = "\x01";
constexpr llvm::StringLiteral emptyComment = "/**/";
/// What a use of a macro costs beyond its text, so that empty macros reach the limit too.
constexpr size_t bytesPerUse = 32;

/// Past the operand of a `defined` that ends at `at`.
size_t skipDefinedOperand(llvm::StringRef text, size_t at) {
  at = skipBlanks(text, at);
  if (text.substr(at).starts_with("("))
    at = skipBlanks(text, at + 1);
  return skipWord(text, at);
}

std::string stringified(llvm::StringRef text) {
  std::string result = "\"";
  for (const char c : text)
    result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

void appendWithoutMarks(MappedView input, MappedText& output) {
  for (size_t mark = 0; mark != npos; input = input.slice(mark + 1)) {
    mark = input.text.find(frozenMark.front());
    output.append(input.slice(0, mark));
  }
}

} // namespace

Expansion MacroExpander::expand(MappedView input, MappedText& output, ExpansionOptions options) {
  inCondition_ = options.condition;
  failed_ = false;
  const size_t begin = options.quote != 0 ? skipPastQuote(input.text, 0, options.quote) : 0;
  output.append(input.slice(0, begin));
  MappedText marked;
  const size_t consumed = expandRange(input.slice(begin), marked, options.moreMayFollow);
  appendWithoutMarks(marked.view(), output);
  return {begin + consumed, failed_};
}

size_t MacroExpander::expandRange(MappedView input, MappedText& output, bool moreMayFollow) {
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  const llvm::StringRef text = input.text;
  size_t copied = 0;
  size_t at = 0;
  const auto copyPending = [&] { output.append(input.slice(std::exchange(copied, at), at)); };
  while (at < text.size() && !findings_.refused()) {
    const llvm::StringRef word = wordAt(text, at);
    if (text.substr(at).starts_with(emptyComment)) {
      copyPending();
      copied = at += emptyComment.size();
    } else if (word.empty()) {
      at = text[at] == frozenMark.front() ? skipWord(text, at + 1) : skipConstantOrCharacter(text, at);
    } else if (inCondition_ && word == "defined") {
      at = skipDefinedOperand(text, at + word.size());
    } else if (const Macro* macro = macros_.find(word)) {
      copyPending();
      const size_t used = expandUse(*macro, input.slice(at), word.size(), output, moreMayFollow);
      if (used == 0)
        return at;
      copied = at += used;
    } else {
      at += word.size();
    }
  }
  copyPending();
  return text.size();
}

/// `input` starts with the macro's name. Returns how much of it was used: nothing if the rest is on the next line.
size_t MacroExpander::expandUse(const Macro& macro, MappedView input, size_t nameSize, MappedText& output,
                                bool moreMayFollow) {
  const MappedView name = input.slice(0, nameSize);
  if (llvm::is_contained(open_, &macro)) {
    output.appendProduced(frozenMark, name.location());
    output.append(name);
    return nameSize;
  }
  const size_t outputBegin = output.text().size();
  size_t end = nameSize;
  // A replacement may end in the name of another macro, whose arguments follow in the input.
  for (const Macro* next = &macro; next != nullptr && !findings_.refused();) {
    Arguments arguments;
    if (next->functionLike) {
      const size_t open = skipBlanks(input.text, end);
      const bool hasList = input.text.substr(open).starts_with("(");
      const size_t close = hasList ? findClosingParenthesis(input.text, open) : npos;
      // An unfinished use is read again with each line that continues it.
      spend((hasList ? std::min(close, input.text.size()) : open) - end, name.location());
      if (close == npos && moreMayFollow && (hasList || open == input.text.size())) {
        output.truncate(outputBegin);
        return 0;
      }
      if (close == npos || !splitArguments(*next, input.slice(open + 1, close), name.location(), arguments)) {
        output.truncate(outputBegin);
        output.append(input.slice(0, end));
        return end;
      }
      end = close + 1;
    }
    replace(*next, arguments, input.slice(0, end).location(), output);
    const bool listFollows = input.text.substr(skipBlanks(input.text, end)).starts_with("(");
    next = listFollows ? takeTrailingFunction(output, outputBegin) : nullptr;
  }
  macros_.recordUse(macro, name);
  return end;
}

const Macro* MacroExpander::takeTrailingFunction(MappedText& output, size_t from) const {
  const llvm::StringRef text = output.text();
  size_t begin = text.size();
  while (begin > from && (isWordCharacter(text[begin - 1]) || text[begin - 1] == frozenMark.front()))
    --begin;
  const Macro* macro = macros_.find(text.substr(begin));
  if (macro == nullptr || !macro->functionLike)
    return nullptr;
  output.truncate(begin);
  return macro;
}

bool MacroExpander::splitArguments(const Macro& macro, MappedView list, Location use, Arguments& arguments) {
  size_t begin = 0;
  for (size_t at = 0; at < list.text.size(); at = skipConstantOrCharacter(list.text, at)) {
    if (list.text[at] == '(')
      at = findClosingParenthesis(list.text, at);
    else if (list.text[at] == ',' && !(macro.variadic && arguments.size() + 1 == macro.parameterCount))
      arguments.push_back(list.slice(std::exchange(begin, at + 1), at).trimmed());
  }
  if (macro.parameterCount > 0 || !list.trimmed().text.empty())
    arguments.push_back(list.slice(begin).trimmed());
  if (macro.variadic && arguments.size() + 1 == macro.parameterCount)
    arguments.emplace_back();
  if (arguments.size() == macro.parameterCount)
    return true;
  const uint32_t needed = macro.parameterCount - (macro.variadic ? 1 : 0);
  findings_.report(source_rules::preprocessorError, use,
                   llvm::Twine("this macro takes ") + (macro.variadic ? "at least " : "") + llvm::Twine(needed) +
                       (needed == 1 ? " argument" : " arguments") + ", not " + llvm::Twine(arguments.size()));
  failed_ = true;
  return false;
}

void MacroExpander::replace(const Macro& macro, const Arguments& arguments, Location use, MappedText& output) {
  if (depth_ > source_limits::nesting)
    return findings_.refuse(use, "macros are nested more than " + llvm::Twine(source_limits::nesting) + " deep");
  MappedText replacement;
  spend(bytesPerUse, use);
  for (const MacroPart& part : macro.parts) {
    const size_t before = replacement.text().size();
    if (!part.optional || !arguments.back().text.empty())
      appendPart(part, arguments, use, replacement);
    if (!spend(replacement.text().size() - before + sizeof(Segment), use))
      return;
  }
  open_.push_back(&macro);
  expandRange(replacement.view(), output, /*moreMayFollow=*/false);
  open_.pop_back();
}

void MacroExpander::appendPart(const MacroPart& part, const Arguments& arguments, Location use, MappedText& output) {
  const auto file = [&]() -> const SourceFile& { return *source_.findFile(use.file); };
  switch (part.kind) {
  case MacroPart::Kind::Text: return output.appendProduced(part.text, use);
  case MacroPart::Kind::Argument: expandRange(arguments[part.parameter], output, /*moreMayFollow=*/false); return;
  case MacroPart::Kind::PastedArgument: return output.appendProduced(arguments[part.parameter].text, use);
  case MacroPart::Kind::QuotedArgument: return output.appendProduced(stringified(arguments[part.parameter].text), use);
  case MacroPart::Kind::FileName: return output.appendProduced(stringified(file().path()), use);
  case MacroPart::Kind::LineNumber:
    return output.appendProduced(std::to_string(file().lineOf(use.span.begin) + 1), use);
  }
}

bool MacroExpander::spend(size_t bytes, Location place) {
  spent_ += bytes;
  return findings_.checkSize(spent_, source_limits::expansionBytes, place, "macros expand to");
}

} // namespace gpuls::fortran
