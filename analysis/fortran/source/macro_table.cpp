#include "analysis/fortran/source/macro_table.h"

#include "analysis/fortran/source/predefined_macros.h"

#include <map>
#include <mutex>

namespace gpuls::fortran {
namespace {

using Kind = MacroPart::Kind;
using Parameters = llvm::SmallDenseMap<llvm::StringRef, uint32_t, 8>;

constexpr MacroPart fileNamePart{.kind = Kind::FileName};
constexpr MacroPart lineNumberPart{.kind = Kind::LineNumber};

/// Drops a Fortran comment that follows the replacement. A `!` that opens the replacement is the point of the macro,
/// and one that is an operator belongs to a condition.
llvm::StringRef withoutComment(llvm::StringRef body) {
  if (body.starts_with("!"))
    return body;
  char previous = 0;
  for (size_t at = 0; at < body.size(); at = skipConstantOrCharacter(body, at)) {
    const bool isOperator = body.substr(at).starts_with("!=") || llvm::StringRef("(&|!").contains(previous);
    if (body[at] == '!' && !isOperator)
      return trimBlanks(body.take_front(at));
    if (!isSourceBlank(body[at]))
      previous = body[at];
  }
  return body;
}

bool parseParameters(llvm::StringRef list, Macro& macro, Parameters& parameters) {
  if (trimBlanks(list).empty())
    return true;
  for (llvm::StringRef name : llvm::split(list, ',')) {
    if (macro.variadic)
      return false;
    name = trimBlanks(name);
    macro.variadic = name.consume_back("...");
    name = macro.variadic && name.empty() ? "__VA_ARGS__" : trimBlanks(name);
    if (name.empty() || !llvm::all_of(name, isWordCharacter))
      return false;
    parameters.try_emplace(name, macro.parameterCount++);
  }
  return true;
}

/// Splits a replacement at its parameters and at the operators `#`, `##` and `/**/`.
class ReplacementParser {
public:
  ReplacementParser(const Macro& macro, const Parameters& parameters) : macro_(macro), parameters_(parameters) {}

  llvm::ArrayRef<MacroPart> parse() {
    parseRange(macro_.replacement);
    return parts_;
  }

private:
  void parseRange(llvm::StringRef text) {
    while (!text.empty()) {
      if (text.consume_front("##"))
        text = paste(text.drop_front(skipBlanks(text)), /*dropBlanks=*/true);
      else if (text.consume_front("/**/"))
        text = paste(text, /*dropBlanks=*/false);
      else
        text = text.drop_front(parseToken(text));
    }
  }

  /// Returns how much of the text it took.
  size_t parseToken(llvm::StringRef text) {
    const bool quoted = text.front() == '#';
    const size_t begin = quoted ? skipBlanks(text, 1) : 0;
    const llvm::StringRef word = wordAt(text, begin);
    if (const auto parameter = parameters_.find(word); parameter != parameters_.end()) {
      parts_.push_back({quoted ? Kind::QuotedArgument : Kind::Argument, {}, parameter->second, optional_});
      return begin + word.size();
    }
    if (text.starts_with("__VA_OPT__(") && macro_.variadic && !optional_) {
      const size_t close = std::min(findClosingParenthesis(text, word.size()), text.size() - 1);
      optional_ = true;
      parseRange(text.slice(word.size() + 1, close));
      optional_ = false;
      return close + 1;
    }
    const size_t size = quoted || word.empty() ? skipConstantOrCharacter(text, 0) : word.size();
    addText(text.take_front(size));
    return size;
  }

  void addText(llvm::StringRef text) {
    if (!parts_.empty() && parts_.back().text.end() == text.begin())
      parts_.back().text = {parts_.back().text.data(), parts_.back().text.size() + text.size()};
    else
      parts_.push_back({.text = text, .optional = optional_});
  }

  /// Joins the last part to the start of `rest`, and returns what is left of that.
  llvm::StringRef paste(llvm::StringRef rest, bool dropBlanks) {
    if (dropBlanks && !parts_.empty() && parts_.back().kind == Kind::Text) {
      parts_.back().text = parts_.back().text.take_front(sizeWithoutTrailingBlanks(parts_.back().text));
      if (parts_.back().text.empty())
        parts_.pop_back();
    }
    if (!parts_.empty() && parts_.back().kind == Kind::Argument)
      parts_.back().kind = Kind::PastedArgument;
    const llvm::StringRef word = wordAt(rest, 0);
    const auto parameter = parameters_.find(word);
    if (parameter == parameters_.end())
      return rest;
    // In `, ## __VA_ARGS__` the comma goes when there are no arguments.
    const bool isVariable = macro_.variadic && parameter->second + 1 == macro_.parameterCount;
    if (isVariable && !parts_.empty() && parts_.back().text.consume_back(","))
      parts_.push_back({.text = ",", .optional = true});
    parts_.push_back({Kind::PastedArgument, {}, parameter->second, optional_});
    return rest.drop_front(word.size());
  }

  const Macro& macro_;
  const Parameters& parameters_;
  llvm::SmallVector<MacroPart, 8> parts_;
  bool optional_ = false;
};

} // namespace

MacroTable::MacroTable(LogicalSource& source, const FileSettings& settings, bool cuda)
    : MacroTable(source, predefined(settings, cuda)) {
  for (const MacroSetting& setting : settings.macros) {
    if (setting.value)
      define(setting.name + " " + *setting.value, {});
    else
      undefine(setting.name);
  }
}

MacroTable::MacroTable(LogicalSource& source, const MacroTable& start)
    : source_(source), macros_(start.macros_), initials_(start.initials_), notableBytes_(start.notableBytes_) {}

const MacroTable& MacroTable::predefined(const FileSettings& settings, bool cuda) {
  struct Kept {
    LogicalSource owner;
    MacroTable table{owner};
  };
  static std::mutex mutex;
  static auto& kept = *new std::map<std::tuple<FortranCompiler, bool, bool, bool>, std::unique_ptr<Kept>>;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<Kept>& entry = kept[{settings.compiler, cuda, settings.openAcc, settings.openMp}];
  if (!entry) {
    entry = std::make_unique<Kept>();
    for (const llvm::StringRef definition : predefinedMacros(settings, cuda))
      entry->table.define(definition, {});
    entry->table.add("__FILE__", {.parts = fileNamePart});
    entry->table.add("__LINE__", {.parts = lineNumberPart});
  }
  return entry->table;
}

bool MacroTable::define(llvm::StringRef text, Location definition) {
  text = source_.arena.save(text);
  const llvm::StringRef name = wordAt(text, 0);
  if (name.empty() || llvm::isDigit(name.front()))
    return false;
  llvm::StringRef body = text.drop_front(name.size());
  Macro macro{.definition = definition, .functionLike = body.consume_front("(")};
  Parameters parameters;
  if (macro.functionLike) {
    const size_t close = body.find(')');
    if (close == llvm::StringRef::npos || !parseParameters(body.take_front(close), macro, parameters))
      return false;
    body = body.drop_front(close + 1);
  }
  macro.replacement = withoutComment(trimBlanks(body));
  macro.parts = source_.arena.copy(ReplacementParser(macro, parameters).parse());
  add(name, macro);
  return true;
}

void MacroTable::add(llvm::StringRef name, const Macro& macro) {
  const Macro*& entry = macros_[name];
  if (entry == nullptr || entry->replacement != macro.replacement)
    ++version_;
  entry = source_.arena.make(macro);
  initials_.insert(name.front());
  notableBytes_.addAtWordStart(name.front());
}

void MacroTable::undefine(llvm::StringRef name) {
  if (macros_.erase(name))
    ++version_;
}

const Macro* MacroTable::find(llvm::StringRef name) const {
  if (name.empty() || !someNameStartsWith(name.front()))
    return nullptr;
  if (name == "_CUDA" || name == "__CUDA_API_VERSION")
    source_.mentionsCudaMacro = true;
  return macros_.lookup(name);
}

void MacroTable::recordUse(const Macro& macro, MappedView name) const {
  if (name.isVerbatim())
    source_.macroUses.push_back({name.location(), macro.definition, macro.replacement});
}

} // namespace gpuls::fortran
