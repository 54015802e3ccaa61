#include "server/engine/index/c_words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::indexing {
namespace {

using Tokens = llvm::ArrayRef<llvm::StringRef>;

/// Cuts text into directives and the stretches of code between them.
class Scanner {
public:
  explicit Scanner(llvm::StringRef text) : rest_(text) { rest_.consume_front("\xEF\xBB\xBF"); }

  /// Empty at the end. A directive's first token is `#`.
  Tokens next() {
    tokens_.clear();
    skipBlanks();
    const bool isDirective = rest_.starts_with("#");
    while (!rest_.empty()) {
      tokens_.push_back(rest_.take_front(tokenSize()));
      rest_ = rest_.drop_front(tokens_.back().size());
      if (skipBlanks() && (isDirective || rest_.starts_with("#")))
        break;
    }
    return tokens_;
  }

private:
  static bool endsLine(char c) { return c == '\n' || c == '\r'; }

  bool skipContinuation() { return rest_.consume_front("\\\r\n") || rest_.consume_front("\\\n"); }

  /// True if a line has ended.
  bool skipBlanks() {
    bool hasEndedLine = false;
    while (!rest_.empty()) {
      if (rest_.consume_front("/*")) {
        rest_ = rest_.split("*/").second;
      } else if (rest_.starts_with("//")) {
        while (!rest_.empty() && !endsLine(rest_.front()))
          if (!skipContinuation())
            rest_ = rest_.drop_front();
      } else if (llvm::isSpace(rest_.front())) {
        hasEndedLine |= endsLine(rest_.front());
        rest_ = rest_.drop_front();
      } else if (!skipContinuation()) {
        break;
      }
    }
    return hasEndedLine;
  }

  size_t literalSize() const {
    size_t size = 1;
    while (size < rest_.size() && rest_[size] != rest_.front() && !endsLine(rest_[size]))
      size += rest_.substr(size).starts_with("\\\r\n") ? 3 : rest_[size] == '\\' ? 2 : 1;
    return size < rest_.size() && !endsLine(rest_[size]) ? size + 1 : size;
  }

  size_t tokenSize() const {
    if (rest_.front() == '"' || rest_.front() == '\'')
      return literalSize();
    if (llvm::isDigit(rest_.front()))
      return rest_.take_while([](char c) { return isNameCharacter(c) || c == '.' || c == '\''; }).size();
    const llvm::StringRef word = rest_.take_while(isNameCharacter);
    if (rest_.substr(word.size()).starts_with("\"") && llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, word)) {
      const std::string end = ")" + rest_.substr(word.size() + 1).split('(').first.str() + "\"";
      return std::min(rest_.find(end), rest_.size()) + end.size();
    }
    if (!word.empty())
      return word.size();
    for (const llvm::StringRef punctuator : {"...", "->*", "->", ".*", "::", "##", "--"})
      if (rest_.starts_with(punctuator))
        return punctuator.size();
    return 1;
  }

  llvm::StringRef rest_;
  std::vector<llvm::StringRef> tokens_;
};

llvm::StringRef tokenAt(Tokens tokens, size_t index) { return index < tokens.size() ? tokens[index] : ""; }

class WordFinder {
public:
  WordFinder(llvm::StringRef text, llvm::StringRef name) : text_(text), name_(name) {}

  std::vector<Word> run() && {
    Scanner scanner(text_);
    for (Tokens tokens = scanner.next(); !tokens.empty(); tokens = scanner.next())
      if (tokens.front() != "#")
        addCode(tokens);
      else if (tokens.size() > 1)
        addDirective(tokens[1], tokens.drop_front(2));
    return std::move(words_);
  }

private:
  Word& add(llvm::StringRef token, Word::Kind kind) {
    const auto begin = static_cast<uint32_t>(token.data() - text_.data());
    return words_.emplace_back(Word{.span = {begin, static_cast<uint32_t>(begin + token.size())},
                                    .kind = kind,
                                    .isDisabled = llvm::is_contained(areDisabled_, true)});
  }

  void addName(Tokens tokens, size_t index, llvm::StringRef macro) {
    const size_t before =
        index - (tokenAt(tokens, index - 1) == "template" || tokenAt(tokens, index - 1) == "~" ? 2 : 1);
    const llvm::StringRef access = tokenAt(tokens, before);
    Word& word = add(tokens[index], access == "." || access == "->" ? Word::Kind::Member
                                    : access == "::"                ? Word::Kind::Qualified
                                                                    : Word::Kind::Plain);
    word.qualifier = access == "::" ? tokenAt(tokens, before - 1) : "";
    word.macro = macro;
    word.isBeforeParenthesis = tokenAt(tokens, index + 1) == "(";
  }

  void addCode(Tokens tokens, llvm::StringRef macro = {}) {
    for (const auto [index, token] : llvm::enumerate(tokens))
      if (token == name_ && tokenAt(tokens, index - 1) != "##" && tokenAt(tokens, index + 1) != "##")
        addName(tokens, index, macro);
      else if (token.starts_with("\"") && token.trim('"') == name_)
        add(token.trim('"'), Word::Kind::Literal);
  }

  void addMacroNames(Tokens tokens) {
    for (const llvm::StringRef token : tokens)
      if (token == name_)
        add(token, Word::Kind::Macro);
  }

  void addDefinition(llvm::StringRef macro, Tokens rest) {
    addMacroNames(macro);
    const bool hasParameters = !rest.empty() && rest.front() == "(" && rest.front().begin() == macro.end();
    const Tokens parameters = rest.take_while([&](llvm::StringRef token) { return hasParameters && token != ")"; });
    if (!llvm::is_contained(parameters, name_))
      addCode(rest.drop_front(parameters.size()), macro);
  }

  /// Variables stand only between the parentheses of clauses.
  void addPragma(Tokens tokens) {
    static constexpr llvm::StringLiteral keywords[] = {
        "alloc",   "always", "close", "dynamic", "guided", "in",     "inout",   "from",
        "mapper",  "master", "max",   "min",     "none",   "out",    "present", "release",
        "runtime", "shared", "simd",  "spread",  "to",     "tofrom", "enable",  "disable",
        "full",    "push",   "pop",   "seq",     "task",   "thread", "teams",   "parallel"};
    int depth = 0;
    for (const auto [index, token] : llvm::enumerate(tokens)) {
      depth += token == "(" ? 1 : token == ")" ? -1 : 0;
      if (token != name_ || (depth == 0 && (index == 0 || tokens.front() != "unroll")))
        continue;
      addName(tokens, index, {});
      if (llvm::is_contained(keywords, token))
        words_.back().kind = Word::Kind::Clause;
    }
  }

  void addDirective(llvm::StringRef directive, Tokens operands) {
    if (directive.starts_with("el") || directive == "endif")
      if (!areDisabled_.empty())
        areDisabled_.pop_back();
    if (directive.starts_with("if") || directive.starts_with("el")) {
      addMacroNames(operands);
      areDisabled_.push_back(operands.size() == 1 && operands.front() == "0");
    } else if (directive == "define" && !operands.empty()) {
      addDefinition(operands.front(), operands.drop_front());
    } else if (directive == "pragma") {
      addPragma(operands);
    }
  }

  llvm::StringRef text_;
  llvm::StringRef name_;
  /// For each open conditional.
  std::vector<bool> areDisabled_;
  std::vector<Word> words_;
};

} // namespace

bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c); }

bool hasWord(llvm::StringRef text, llvm::StringRef name) {
  text.consume_front("\xEF\xBB\xBF");
  for (size_t at = text.find(name); at != llvm::StringRef::npos; at = text.find(name, at + 1))
    if (const size_t end = at + name.size();
        (at == 0 || !isNameCharacter(text[at - 1])) && (end == text.size() || !isNameCharacter(text[end])))
      return true;
  return false;
}

std::vector<Word> findWords(llvm::StringRef text, llvm::StringRef name) {
  return hasWord(text, name) ? WordFinder(text, name).run() : std::vector<Word>();
}

bool definesMain(llvm::StringRef text) {
  return llvm::any_of(findWords(text, "main"),
                      [](const Word& word) { return word.kind == Word::Kind::Plain && word.isBeforeParenthesis; });
}

std::vector<Include> findIncludes(llvm::StringRef text) {
  std::vector<Include> includes;
  text.consume_front("\xEF\xBB\xBF");
  for (llvm::StringRef line : llvm::split(text, text.contains('\n') ? '\n' : '\r')) {
    line = line.ltrim();
    if (!line.consume_front("#") || !line.ltrim().starts_with("include"))
      continue;
    if (const size_t quote = line.find_first_of("\"<"); quote != llvm::StringRef::npos)
      includes.push_back({line.slice(quote + 1, line.find_first_of("\">", quote + 1)), line[quote] == '"'});
  }
  return includes;
}

} // namespace gpuls::indexing
