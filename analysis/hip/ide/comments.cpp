#include "analysis/hip/ide/comments.h"

#include "analysis/hip/facts/syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RawCommentList.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

using llvm::StringRef;

/// The `///<` comment that ends the first line of the text, with those that continue it.
std::string trailingComment(StringRef text) {
  std::string comment;
  for (const StringRef line : llvm::split(text, '\n')) {
    const auto [code, words] = line.split("///<");
    if (words.empty() || (!comment.empty() && !code.trim().empty()))
      break;
    comment += words.trim().str() + "\n";
  }
  return comment;
}

/// The `/** */` comment at the end of the text, or before a last line such as `HIP_DEPRECATED(...)`.
std::string leadingComment(StringRef text) {
  text = text.rtrim();
  if (const auto [earlier, last] = text.rsplit('\n');
      !last.empty() && llvm::isUpper(last.front()) && !last.contains(';'))
    text = earlier.rtrim();
  if (!text.consume_back("*/"))
    return {};
  StringRef inside = text.substr(text.rfind("/*"));
  if ((!inside.consume_front("/**") && !inside.consume_front("/*!")) || inside.starts_with("<") ||
      inside.starts_with("*") || inside.contains("@{"))
    return {};
  std::string comment;
  for (const StringRef line : llvm::split(inside, '\n'))
    comment += line.ltrim(" \t*").rtrim().str() + "\n";
  return comment;
}

/// Clang keeps no comments of system headers; they would swell every preamble.
std::string libraryComment(const NamedDecl& declaration) {
  const SourceManager& sources = declaration.getASTContext().getSourceManager();
  for (const Decl* each : declaration.redecls()) {
    const auto* function = dyn_cast<FunctionDecl>(each);
    const Decl* whole = function && function->getPrimaryTemplate() ? function->getPrimaryTemplate()
                        : each->getDescribedTemplate()             ? each->getDescribedTemplate()
                                                                   : each;
    if (each->isImplicit() || whole->getBeginLoc().isInvalid())
      continue;
    const auto [file, offset] = sources.getDecomposedExpansionLoc(whole->getBeginLoc());
    const StringRef text = sources.getBufferDataOrNone(file).value_or("");
    std::string comment = trailingComment(text.substr(offset));
    if (comment.empty())
      comment = leadingComment(text.take_front(offset));
    if (!comment.empty())
      return comment;
  }
  return {};
}

/// The templates that HIP lays over its C functions say only that they are wrappers.
const NamedDecl* wrappedBy(const NamedDecl& declaration) {
  if (declaration.getAsFunction() && declaration.getDeclContext()->isTranslationUnit() && declaration.getIdentifier() &&
      declaration.getName().starts_with("hip"))
    for (const NamedDecl* overload : declaration.getDeclContext()->lookup(declaration.getDeclName()))
      if (const auto* function = dyn_cast<FunctionDecl>(overload); function && function->isExternC())
        return function;
  return &declaration;
}

/// A paragraph of a Doxygen comment, with the command that begins it.
struct Section {
  StringRef command;
  std::string text;
};

/// Takes `@param[in]`, `\brief:` or the like off the start of the line, and gives its word. Empty if there is none.
StringRef takeCommand(StringRef& line) {
  if (!line.starts_with("@") && !line.starts_with("\\"))
    return {};
  const bool isGroup = line.substr(1).starts_with("{") || line.substr(1).starts_with("}");
  const StringRef command = isGroup ? line.substr(1, 1) : line.substr(1).take_while(llvm::isLower);
  // One letter, as in `@p`, marks a word within a sentence.
  if (!isGroup && command.size() < 2)
    return {};
  line = line.drop_front(1 + command.size());
  if (line.starts_with("[") && line.contains(']'))
    line = line.split(']').second;
  line.consume_front(":");
  return command;
}

// Completion reads a hundred comments at once, which takes too long with regular expressions.
std::vector<Section> sectionsOf(StringRef comment) {
  std::vector<Section> sections(1);
  for (StringRef line : llvm::split(comment, '\n')) {
    line = line.trim();
    if (const StringRef command = takeCommand(line); !command.empty())
      sections.push_back({command, line.trim().str()});
    else if (line.empty())
      sections.emplace_back();
    else
      sections.back().text += (sections.back().text.empty() ? "" : " ") + line.str();
  }
  return sections;
}

/// Without the marks of links and of code: `#hipSuccess`, `@p size`.
std::string withoutInlineMarkup(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    if (plain.empty() || plain.back() == ' ' || plain.back() == '(') {
      if (text.starts_with("#hip")) {
        text = text.drop_front();
      } else if (text.front() == '@' || text.front() == '\\') {
        if (const auto [mark, rest] = text.drop_front().split(' ');
            !rest.empty() && llvm::is_contained({"p", "c", "a", "b", "e", "ref"}, mark)) {
          text = rest.ltrim(' ');
          continue;
        }
      }
    }
    plain += text.front();
    text = text.drop_front();
  }
  return plain;
}

Comment readDoxygen(StringRef text) {
  Comment comment;
  for (const auto& [command, marked] : sectionsOf(text)) {
    const std::string words = withoutInlineMarkup(marked);
    if (words.empty() || llvm::is_contained({"see", "sa", "ingroup", "fn"}, command))
      continue;
    if (command == "param" || command == "tparam") {
      const auto [name, meaning] = llvm::getToken(words);
      comment.parameters[name] = meaning.ltrim(" -");
      comment.paragraphs.push_back(name.str() + ": " + comment.parameters[name]);
    } else if (command.starts_with("ret")) {
      comment.paragraphs.push_back("Returns " + words);
    } else if (llvm::is_contained({"note", "warning", "deprecated", "bug"}, command)) {
      comment.paragraphs.push_back(command.take_front().upper() + command.drop_front().str() + ": " + words);
    } else {
      comment.paragraphs.push_back(words);
    }
  }
  return comment;
}

} // namespace

std::string Comment::text() const { return llvm::join(paragraphs, "\n\n"); }

Comment commentOn(const NamedDecl* declaration) {
  if (!declaration)
    return {};
  const ASTContext& ast = declaration->getASTContext();
  const RawComment* kept = ast.getRawCommentForAnyRedecl(declaration);
  if (!kept)
    return isFromLibrary(*declaration) ? readDoxygen(libraryComment(*wrappedBy(*declaration))) : Comment();
  const std::string text = kept->getFormattedText(ast.getSourceManager(), ast.getDiagnostics());
  static const llvm::Regex doxygen("[@\\](brief|t?param|return)");
  return doxygen.match(text) ? readDoxygen(text) : Comment{{text}};
}

} // namespace gpuls::hip
