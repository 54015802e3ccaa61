#include "analysis/hip/ide/closed_text.h"

#include "analysis/hip/ide/raw_tokens.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace gpuls::hip {
namespace {

/// So many are no slip in typing.
constexpr size_t mostOpenBrackets = 32;

struct Token : RawToken {
  llvm::StringRef text;
  /// Of its line.
  size_t indent = 0;
};

/// Without comments, directives and `#if 0`. A later branch of an `#if` is left out too if it is not balanced in
/// itself, since it then opens or closes the same brackets as the first.
std::vector<Token> codeOf(const SourceFile& file) {
  struct Branch {
    size_t start = 0;
    bool isFirst = true;
    bool isDead = false;
  };
  std::vector<Token> code;
  std::vector<Branch> branches;
  const auto endBranch = [&] {
    const Branch branch = branches.back();
    const auto count = [&](tok::TokenKind one, tok::TokenKind other) {
      return llvm::count_if(llvm::drop_begin(code, branch.start),
                            [&](const Token& each) { return each.kind == one || each.kind == other; });
    };
    if (branch.isDead || (!branch.isFirst && count(tok::l_brace, tok::l_paren) != count(tok::r_brace, tok::r_paren)))
      code.resize(branch.start);
    branches.back() = {code.size(), /*isFirst=*/branch.isFirst && branch.isDead};
  };
  bool isInDirective = false;
  size_t indent = 0;
  for (const RawToken& token : rawTokensOf(file.text())) {
    if (token.startsLine) {
      isInDirective = token.kind == tok::hash;
      indent = token.span.begin - file.lineSpan(file.lineOf(token.span.begin)).begin;
    }
    if (token.startsLine && isInDirective) {
      const llvm::StringRef directive = file.text().substr(token.span.end).ltrim(" \t");
      if (directive.starts_with("if"))
        branches.push_back({.start = code.size(), .isDead = directive.starts_with("if 0")});
      else if ((directive.starts_with("el") || directive.starts_with("endif")) && !branches.empty())
        endBranch();
      if (directive.starts_with("endif") && !branches.empty())
        branches.pop_back();
    }
    if (!isInDirective && token.kind != tok::comment)
      code.push_back({token, file.text(token.span), indent});
  }
  return code;
}

llvm::StringRef closerOf(tok::TokenKind kind) {
  switch (kind) {
  case tok::l_paren: return ")";
  case tok::l_square: return "]";
  case tok::lesslessless: return ">>>";
  default: return {};
  }
}

/// Finds the text that closes the open brackets, by the offset at which it belongs.
class Closer {
public:
  explicit Closer(const SourceFile& file) : code_(codeOf(file)) { matchBrackets(); }

  std::map<uint32_t, std::string> run() && {
    if (unmatched_.size() + missingBraces_ > mostOpenBrackets)
      return {};
    std::ranges::sort(unmatched_, std::greater());
    for (const size_t opener : unmatched_)
      closeWithinStatement(opener);
    for (const uint32_t offset : statementEnds_)
      insertions_[offset] += ";";
    closeBraces();
    return std::move(insertions_);
  }

private:
  void matchBrackets() {
    llvm::SmallVector<size_t> open;
    const auto giveUpUntil = [&](llvm::function_ref<bool(tok::TokenKind)> stops) {
      while (!open.empty() && code_[open.back()].kind != tok::l_brace && !stops(code_[open.back()].kind))
        unmatched_.push_back(open.pop_back_val());
    };
    const auto never = [](tok::TokenKind) { return false; };
    for (const auto [index, token] : llvm::enumerate(code_)) {
      const auto isClosed = [&](tok::TokenKind opener) { return closerOf(opener) == token.text; };
      if (token.kind == tok::l_brace || !closerOf(token.kind).empty()) {
        open.push_back(index);
        continue;
      }
      if (token.kind == tok::r_brace)
        giveUpUntil(never);
      else if (token.kind == tok::r_paren || token.kind == tok::r_square)
        giveUpUntil(isClosed);
      if (!open.empty() && (token.kind == tok::r_brace || isClosed(code_[open.back()].kind)))
        partners_[open.pop_back_val()] = index;
    }
    for (giveUpUntil(never); !open.empty(); giveUpUntil(never)) {
      open.pop_back();
      ++missingBraces_;
    }
  }

  bool followsWord(size_t index, std::initializer_list<llvm::StringRef> words) const {
    return index > 0 && llvm::is_contained(words, code_[index - 1].text);
  }

  void closeWithinStatement(size_t opener) {
    const Token& first = code_[opener];
    const bool isLoop = followsWord(opener, {"for"});
    const bool isCondition = isLoop || followsWord(opener, {"if", "while", "switch", "constexpr"});
    size_t end = opener + 1;
    for (; end < code_.size(); end = partners_.lookup_or(end, end) + 1) {
      const Token& token = code_[end];
      if (llvm::is_contained({tok::r_brace, tok::r_paren, tok::r_square}, token.kind) ||
          (token.kind == tok::semi && !isLoop) || (token.kind == tok::l_brace && (isCondition || first.indent == 0)) ||
          (token.startsLine && token.indent <= first.indent))
        break;
    }
    const Token& last = code_[end - 1];
    std::string& inserted = insertions_[last.span.end];
    const bool endsOperand = last.kind == tok::raw_identifier || tok::isLiteral(last.kind) ||
                             llvm::is_contained({tok::r_paren, tok::r_square, tok::r_brace, tok::semi}, last.kind);
    if (inserted.empty() && !endsOperand && (last.kind != tok::l_paren || isCondition))
      inserted = " 0";
    inserted += closerOf(first.kind);
    if (first.kind == tok::lesslessless)
      inserted += "()";
    if (end == code_.size() || code_[end].kind == tok::r_brace ||
        (code_[end].startsLine && code_[end].kind != tok::l_brace && code_[end].kind != tok::r_paren))
      statementEnds_.insert(last.span.end);
  }

  /// A block ends before the first line that is indented no more than the start of its statement.
  void closeBraces() {
    struct Block {
      size_t indent;
      /// Many styles do not indent these.
      bool isNamespace;
    };
    std::vector<Block> open;
    std::optional<Block> statement;
    size_t parenthesesEnd = 0;
    for (size_t index = 0; index < code_.size() && missingBraces_ > 0; ++index) {
      const Token& token = code_[index];
      const bool isLabel = token.text == "case" || (index + 1 < code_.size() && code_[index + 1].kind == tok::colon);
      while (token.startsLine && !isLabel && missingBraces_ > 0 && !open.empty() && !open.back().isNamespace &&
             token.indent + (token.kind == tok::r_brace ? 1 : 0) <= open.back().indent) {
        insertions_[code_[index - 1].span.end] += "};";
        open.pop_back();
        statement.reset();
        --missingBraces_;
      }
      if (!statement)
        statement = {token.indent, false};
      statement->isNamespace |=
          token.text == "namespace" || (token.kind == tok::l_brace && followsWord(index, {"\"C\""}));
      if (token.kind == tok::l_paren)
        parenthesesEnd = std::max(parenthesesEnd, partners_.lookup(index));
      if (token.kind == tok::l_brace)
        open.push_back(*statement);
      else if (token.kind == tok::r_brace && !open.empty())
        open.pop_back();
      if (token.kind == tok::l_brace || token.kind == tok::r_brace ||
          (token.kind == tok::semi && index > parenthesesEnd))
        statement.reset();
    }
  }

  std::vector<Token> code_;
  /// The index of each opener's closer.
  llvm::DenseMap<size_t, size_t> partners_;
  /// Openers other than braces. Which of those lacks its closer, only the layout tells.
  std::vector<size_t> unmatched_;
  size_t missingBraces_ = 0;
  llvm::DenseSet<uint32_t> statementEnds_;
  std::map<uint32_t, std::string> insertions_;
};

} // namespace

ClosedText::ClosedText(const SourceFile& file) {
  uint32_t copied = 0;
  for (const auto& [offset, inserted] : Closer(file).run()) {
    text_ += file.text().slice(std::exchange(copied, offset), offset);
    const auto begin = static_cast<uint32_t>(text_.size());
    text_ += inserted;
    insertions_.push_back({begin, static_cast<uint32_t>(text_.size())});
  }
  text_ += file.text().substr(copied);
}

uint32_t ClosedText::originalOf(uint32_t offset) const {
  uint32_t original = offset;
  for (const Span insertion : insertions_)
    original -= std::clamp(offset, insertion.begin, insertion.end) - insertion.begin;
  return original;
}

void ClosedText::moveBack(std::vector<NamedItem>& outline) const {
  for (NamedItem& item : outline) {
    item.location.span = originalOf(item.location.span);
    item.extent = originalOf(item.extent);
    moveBack(item.children);
  }
}

void ClosedText::moveBack(std::vector<SemanticToken>& tokens) const {
  for (SemanticToken& token : tokens)
    token.span = originalOf(token.span);
}

void ClosedText::moveBack(std::vector<InlayHint>& hints) const {
  std::erase_if(hints, [&](const InlayHint& hint) {
    return llvm::any_of(insertions_, [&](Span each) { return each.begin < hint.offset && hint.offset <= each.end; });
  });
  for (InlayHint& hint : hints)
    hint.offset = originalOf(hint.offset);
}

} // namespace gpuls::hip
