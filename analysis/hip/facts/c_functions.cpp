#include "analysis/hip/facts/c_functions.h"

#include "analysis/hip/facts/syntax.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuls::hip {
namespace {

using backend::CFunction;
using backend::CType;

/// Whether the offset lies in a branch of an `#if` that has another.
bool liesInAlternative(llvm::StringRef text, uint32_t offset) {
  struct Chain {
    bool beganBefore;
    bool hasElse = false;
  };
  std::vector<Chain> open;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    const bool isBefore = line.data() < text.data() + offset;
    line = line.ltrim();
    const llvm::StringRef directive = line.consume_front("#") ? line.ltrim() : "";
    if (directive.starts_with("if")) {
      open.push_back({isBefore});
    } else if (directive.starts_with("el") && !open.empty()) {
      open.back().hasElse = true;
    } else if (directive.starts_with("endif") && !open.empty()) {
      if (open.back().beganBefore && open.back().hasElse && !isBefore)
        return true;
      open.pop_back();
    }
  }
  return false;
}

CType::Kind kindOf(const Type& type) {
  if (type.isIntegralOrEnumerationType())
    return CType::Kind::Integer;
  if (type.isRealFloatingType())
    return CType::Kind::Real;
  if (type.isComplexType())
    return CType::Kind::Complex;
  const RecordDecl* record = type.getAsRecordDecl();
  if (type.isFunctionType() || (record && !record->getDefinition()))
    return CType::Kind::Opaque;
  // A class that cannot be copied bit by bit is passed by its address, however it is declared.
  return record && record->getDefinition()->canPassInRegisters() ? CType::Kind::Struct : CType::Kind::Unknown;
}

class FunctionReader {
public:
  FunctionReader(const Tree& tree, bool knowsMacros) : tree_(tree), places_(tree.places()), knowsMacros_(knowsMacros) {}

  void add(const Decl& declaration, std::vector<CFunction>& found) const {
    if (isa<LinkageSpecDecl, NamespaceDecl>(declaration))
      for (const Decl* inner : cast<DeclContext>(declaration).decls())
        add(*inner, found);
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration); function && hasCLinkage(*function) &&
                                                                     (mayRunOnHost(*function) || isKernel(*function)) &&
                                                                     places_.isUsers(function->getLocation()))
      found.push_back(describe(*function));
  }

private:
  CFunction describe(const FunctionDecl& function) const {
    // Fortran declares a kernel only to take its address, and may leave out the arguments.
    CFunction described{.name = function.getName().str(),
                        .location = places_.of(function.getLocation()),
                        .isDefinition = function.isThisDeclarationADefinition(),
                        .hasSignature = !isKernel(function) && !function.isVariadic() && !function.isInvalidDecl() &&
                                        !tree_.log.stopped() && !hasErrorInHead(function),
                        .result = describe(function.getReturnType(), function.getReturnTypeSourceRange().getBegin())};
    for (const ParmVarDecl* parameter : function.parameters())
      described.parameters.push_back({parameter->getName().str(), places_.of(parameter->getSourceRange()),
                                      describe(parameter->getType(), parameter->getTypeSpecStartLoc())});
    return described;
  }

  /// Clang goes on with a guess, such as `int` for a type that it does not know.
  bool hasErrorInHead(const FunctionDecl& function) const {
    const Location head = places_.of(SourceRange(function.getBeginLoc(), function.getTypeSpecEndLoc()));
    return llvm::any_of(tree_.log.messages, [&](const ClangMessage& message) {
      return message.diagnostic.severity == Severity::Error && contains(head, message.diagnostic.location);
    });
  }

  CType describe(QualType type, SourceLocation written) const {
    const ASTContext& ast = tree_.ast();
    CType described{.spelling = typeName(type, ast)};
    bool isChosenByMacros = written.isMacroID();
    for (QualType inner = type; !inner.isNull();) {
      type = inner;
      if (const auto* alias = type->getAs<TypedefType>()) {
        // Each MPI has its own type for a handle, so ours says nothing.
        if (alias->getDecl()->isInvalidDecl() ||
            places_.sources()
                .getFilename(places_.sources().getFileLoc(alias->getDecl()->getLocation()))
                .starts_with(FileStore::builtinFolder))
          return {.spelling = described.spelling};
        isChosenByMacros |= hangsOnMacros(*alias->getDecl());
        inner = alias->desugar();
      } else if (const ArrayType* array = ast.getAsArrayType(type)) {
        inner = array->getElementType();
      } else {
        inner = type->isPointerOrReferenceType() ? type->getPointeeType() : QualType();
        described.pointers += inner.isNull() ? 0 : 1;
      }
    }
    described.kind = type->isVoidType() && described.pointers == 0 ? CType::Kind::Void : kindOf(*type);
    described.isBool = type->isBooleanType();
    // Compilers differ on the size of these.
    if (described.kind > CType::Kind::Void && described.kind != CType::Kind::Opaque &&
        (!type->isEnumeralType() || type->isStdByteType()) && !type->isSpecificBuiltinType(BuiltinType::LongDouble) &&
        (knowsMacros_ || !isChosenByMacros))
      described.bytes = sizeOf(type, ast).value_or(0);
    return described;
  }

  bool hangsOnMacros(const TypedefNameDecl& alias) const {
    const SourceLocation name = alias.getLocation();
    return places_.isUsers(name) && (alias.getTypeSourceInfo()->getTypeLoc().getBeginLoc().isMacroID() ||
                                     liesInAlternative(places_.fileText(name), places_.of(name).span.begin));
  }

  const Tree& tree_;
  Places places_;
  bool knowsMacros_;
};

} // namespace

backend::CFunctions findCFunctions(const Tree& tree, bool knowsMacros) {
  const FunctionReader reader(tree, knowsMacros);
  backend::CFunctions found{.isWhole = !tree.log.stopped()};
  for (const Decl* declaration : tree.usersDeclarations)
    reader.add(*declaration, found.all);
  return found;
}

} // namespace gpuls::hip
