#include "analysis/hip/facts/declaration_texts.h"

#include "analysis/hip/parse/text_tokens.h"

#include <clang/AST/DeclTemplate.h>

namespace gpuls::hip {
namespace {

/// Clang's range leaves out what it skipped, such as an unknown macro before the type, or a broken initialiser.
DeclarationText textOf(const Decl& declaration, bool endsInBody, const Places& places) {
  DeclarationText text{&declaration, places.of(declaration.getSourceRange()),
                       places.fileText(declaration.getBeginLoc())};
  Span& span = text.place.span;
  size_t begin = text.fileText.find_last_of(";{}", span.begin) + 1;
  // A directive above belongs to no declaration.
  if (const size_t directive = text.fileText.slice(begin, span.begin).rfind('#'); directive != llvm::StringRef::npos)
    begin = text.fileText.find('\n', begin + directive);
  span.begin = std::min<size_t>(begin, span.begin);
  if (!endsInBody)
    span.end = std::min(text.fileText.find(';', span.end), text.fileText.size());
  return text;
}

void addName(const NamedDecl* declaration, DeclarationText& text) {
  if (declaration && declaration->getIdentifier())
    text.names.push_back(declaration->getName());
}

void add(const Decl& written, const Places& places, std::vector<DeclarationText>& texts);

void addFunction(const FunctionDecl& function, DeclarationText& text, const Places& places) {
  // A constructor or an operator is used without its name.
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  addName(method && !method->getIdentifier() ? static_cast<const NamedDecl*>(method->getParent()) : &function, text);
  if (function.doesThisDeclarationHaveABody() && function.getBody() && !function.isConstexpr() &&
      !function.getDeclaredReturnType()->getContainedDeducedType())
    text.place.span.end = std::max(text.place.span.begin, places.of(function.getBody()->getBeginLoc()).span.begin);
}

void addMethods(const CXXRecordDecl& record, DeclarationText& text, const Places& places,
                std::vector<DeclarationText>& texts) {
  for (const Decl* member : record.decls())
    if (member->getAsFunction() && !member->isImplicit()) {
      text.gaps.push_back(places.of(member->getSourceRange()).span);
      add(*member, places, texts);
    }
}

void add(const Decl& written, const Places& places, std::vector<DeclarationText>& texts) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(written)) {
    for (const Decl* member : cast<DeclContext>(written).decls())
      add(*member, places, texts);
    return;
  }
  if (written.isImplicit() || !places.isUsers(written.getBeginLoc()))
    return;
  const auto* pattern = dyn_cast<TemplateDecl>(&written);
  const Decl& declaration = pattern && pattern->getTemplatedDecl() ? *pattern->getTemplatedDecl() : written;
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (function && function->isTemplateInstantiation())
    return;
  DeclarationText text = textOf(written, function && function->doesThisDeclarationHaveABody(), places);
  if (function)
    addFunction(*function, text, places);
  else
    addName(dyn_cast<NamedDecl>(&declaration), text);
  if (const auto* record = dyn_cast<CXXRecordDecl>(&declaration))
    addMethods(*record, text, places, texts);
  if (const auto* enumeration = dyn_cast<EnumDecl>(&declaration))
    for (const EnumConstantDecl* enumerator : enumeration->enumerators())
      addName(enumerator, text);
  texts.push_back(std::move(text));
}

} // namespace

bool DeclarationText::holds(Location other) const {
  return contains(place, other) && llvm::none_of(gaps, [&](Span gap) { return gap.contains(other.span); });
}

llvm::StringSet<> DeclarationText::tokens(const Tree& tree) const {
  std::string code = fileText.slice(place.span.begin, place.span.end).str();
  for (const Span gap : gaps)
    if (place.span.contains(gap) && gap.end - place.span.begin <= code.size())
      code.replace(gap.begin - place.span.begin, gap.size(), gap.size(), ' ');
  return tokensOf(code, tree);
}

std::vector<DeclarationText> declarationTextsOf(const Tree& tree) {
  std::vector<DeclarationText> texts;
  for (const Decl* declaration : tree.usersDeclarations)
    add(*declaration, tree.places(), texts);
  return texts;
}

DeclarationText wholeTextOf(const FunctionDecl& definition, const Tree& tree) {
  return textOf(definition, /*endsInBody=*/true, tree.places());
}

} // namespace gpuls::hip
