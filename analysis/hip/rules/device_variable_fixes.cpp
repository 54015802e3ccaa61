#include "analysis/hip/rules/device_variable_fixes.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuls::hip {
namespace {

using llvm::formatv;

/// Whether a part of `outer` that is sure to run before `inner` has an effect.
bool followsEffect(const Stmt& outer, const Stmt& inner, const ASTContext& ast) {
  const auto* operation = dyn_cast<BinaryOperator>(&outer);
  return (isa<DeclStmt>(outer) || (operation && operation->isCommaOp())) &&
         std::any_of(outer.child_begin(), llvm::find(outer.children(), &inner),
                     [&](const Stmt* part) { return isa<Expr>(part) && cast<Expr>(part)->HasSideEffects(ast); });
}

/// The block that the statement lies in, with at most `case` labels between.
const CompoundStmt* blockOf(const Stmt& statement, const Body& body) {
  const Stmt* outer = body.parentOf(&statement);
  while (isa_and_nonnull<SwitchCase>(outer))
    outer = body.parentOf(outer);
  return dyn_cast_or_null<CompoundStmt>(outer);
}

/// The statement that holds the node, if the node runs once with it and might as well run before it.
const Stmt* plainStatementOf(const Stmt& node, const Body& body) {
  const Stmt* inner = &node;
  while (!blockOf(*inner, body)) {
    const Stmt* outer = body.parentOf(inner);
    if (!isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(outer) || (conditionOf(*outer) && conditionOf(*outer) != inner) ||
        followsEffect(*outer, *inner, body.function.getASTContext()))
      return nullptr;
    inner = outer;
  }
  const auto isDeclaredThere = [&](const Stmt& part) {
    return isa<DeclRefExpr>(part) &&
           llvm::is_contained(cast<DeclStmt>(inner)->decls(), cast<DeclRefExpr>(part).getDecl());
  };
  return isa<DeclStmt>(inner) && anyPartOf(&node, isDeclaredThere) ? nullptr : inner;
}

/// A jump to a label may go past a declaration only if that has no initialiser.
bool hasLabelsAround(const Stmt& statement, const Body& body) {
  return llvm::any_of(blockOf(statement, body)->body(), llvm::IsaPred<SwitchCase, LabelStmt>);
}

/// Empty for a type that has no name, or that another instantiation of the function may not share.
std::string declaration(QualType type, llvm::StringRef name, const VarDecl& variable, const Body& body) {
  if (body.function.isTemplateInstantiation() && isTemplateInstantiation(variable.getTemplateSpecializationKind()))
    return {};
  PrintingPolicy policy = variable.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.FullyQualifiedName = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  type.getCanonicalType().getUnqualifiedType().print(stream, policy, name);
  return llvm::StringRef(text).contains("(unnamed") ? "" : text;
}

std::vector<TextEdit> insertBefore(const Stmt* statement, llvm::ArrayRef<std::string> lines, const Places& places) {
  const Location place = statement ? places.editable(statement->getSourceRange()) : Location();
  if (!place.valid())
    return {};
  const std::string lineBreak = places.lineBreakAt(statement->getBeginLoc());
  return {{startOf(place), llvm::join(lines, lineBreak) + lineBreak}};
}

/// Differs from the name for any other use, and from what earlier fixes have written.
std::string freshName(const DeclRefExpr& use, llvm::StringRef role, const Body& body, const Places& places) {
  const unsigned line = places.lineOf(use.getBeginLoc());
  unsigned onLine = 1;
  for (const DeclRefExpr* other : body.all<DeclRefExpr>()) {
    if (other == &use)
      break;
    if (other->getDecl()->getDeclName() == use.getDecl()->getDeclName() && places.lineOf(other->getBeginLoc()) == line)
      ++onLine;
  }
  std::string name = formatv("{0}_{1}{2}", use.getDecl()->getName(), role, line);
  if (onLine > 1)
    name += "_" + std::to_string(onLine);
  while (places.fileText(use.getBeginLoc()).contains(name))
    name += 'b';
  return name;
}

/// As the user has named it. Empty inside a macro.
std::string symbolFor(const DeclRefExpr& variable, const Places& places) {
  const std::string name = places.text(variable.getSourceRange());
  return name.empty() ? "" : "HIP_SYMBOL(" + name + ")";
}

/// The last arguments of a copy of `object`: none for the whole variable, the offset for an element.
std::optional<std::string> offsetArgument(const Expr& object, const DeclRefExpr& variable, llvm::StringRef local,
                                          const Places& places) {
  if (&object == &variable)
    return "";
  const auto* element = dyn_cast<ArraySubscriptExpr>(&object);
  const std::string index = element ? places.text(element->getIdx()->getSourceRange()) : "";
  if (index.empty() || bare(element->getBase()) != &variable)
    return std::nullopt;
  const bool plain = isa<DeclRefExpr, IntegerLiteral>(element->getIdx()->IgnoreImpCasts());
  return formatv(plain ? ", {0} * sizeof {1}" : ", ({0}) * sizeof {1}", index, local).str();
}

const DeclRefExpr* addressedVariable(const Expr& argument) {
  const Expr* pointer = bare(&argument);
  if (const auto* address = dyn_cast<UnaryOperator>(pointer); address && address->getOpcode() == UO_AddrOf)
    pointer = address->getSubExpr()->IgnoreParens();
  return dyn_cast<DeclRefExpr>(pointer);
}

} // namespace

void offerSymbolCopy(const DeclRefExpr& variable, const Expr& access, const Body& body, Program& program,
                     Diagnostic& finding) {
  const Places& places = program.places;
  const auto* assignment = dyn_cast<BinaryOperator>(&access);
  if (!isa<CastExpr>(access) && !(assignment && assignment->getOpcode() == BO_Assign))
    return;
  const Expr& object = *(assignment ? assignment->getLHS() : cast<CastExpr>(access).getSubExpr())->IgnoreParens();
  const std::string local = freshName(variable, "value", body, places);
  const std::optional<std::string> offset = offsetArgument(object, variable, local, places);
  const Stmt* statement = plainStatementOf(access, body);
  const std::string declared = declaration(object.getType(), local, *variableOf(&variable), body);
  const std::string symbol = symbolFor(variable, places);
  if (!offset || !statement || !object.getType()->isScalarType() || declared.empty() || symbol.empty())
    return;
  if (!assignment) {
    const std::string copy = formatv("(void)hipMemcpyFromSymbol(&{0}, {1}, sizeof {0}{2});", local, symbol, *offset);
    finding.fix(
        Safety::Unsafe, "Read it with 'hipMemcpyFromSymbol'",
        both(insertBefore(statement, {declared + ";", copy}, places), places.replace(object.getSourceRange(), local)));
  } else if (const std::string value = places.text(assignment->getRHS()->getSourceRange());
             statement == assignment && !value.empty()) {
    const std::string lineBreak = places.lineBreakAt(assignment->getBeginLoc());
    const std::string target = hasLabelsAround(*statement, body) ? declared + ";" + lineBreak + local : declared;
    finding.fix(Safety::Unsafe, "Write it with 'hipMemcpyToSymbol'",
                places.replace(assignment->getSourceRange(),
                               formatv("{0} = {1};{2}(void)hipMemcpyToSymbol({3}, &{4}, sizeof {4}{5})", target, value,
                                       lineBreak, symbol, local, *offset)));
  }
}

void offerSymbolAddress(const VarDecl& variable, const CallExpr& call, const Expr& argument, const Body& body,
                        Program& program, Diagnostic& finding) {
  const Places& places = program.places;
  const DeclRefExpr* name = addressedVariable(argument);
  const std::string symbol = name && name->getDecl() == &variable ? symbolFor(*name, places) : "";
  if (symbol.empty())
    return;
  if (libraryCallee(&call) == "hipMemcpy" && call.getNumArgs() == 4) {
    const bool writes = call.getArg(0) == &argument;
    const auto text = [&](unsigned index) { return places.text(call.getArg(index)->getSourceRange()); };
    // One macro may stand for several arguments.
    if (llvm::any_of(llvm::seq(4U), [&](unsigned index) { return text(index).empty(); }))
      return;
    const llvm::StringRef function = writes ? "hipMemcpyToSymbol" : "hipMemcpyFromSymbol";
    finding.fix(
        Safety::Unsafe, formatv("Call '{0}'", function),
        places.replace(call.getSourceRange(), formatv("{0}({1}, {2}, {3}, 0, {4})", function, writes ? symbol : text(0),
                                                      writes ? text(1) : symbol, text(2), text(3))));
    return;
  }
  const Expr& address = *bare(&argument);
  const std::string type = declaration(program.ast.getAdjustedParameterType(address.getType()), "", variable, body);
  const Stmt* statement = plainStatementOf(call, body);
  if (type.empty() || !statement)
    return;
  const std::string local = freshName(*name, "address", body, places);
  finding.fix(Safety::Unsafe, "Get its address with 'hipGetSymbolAddress'",
              both(insertBefore(statement,
                                {"void* " + local + (hasLabelsAround(*statement, body) ? ";" : " = nullptr;"),
                                 formatv("(void)hipGetSymbolAddress(&{0}, {1});", local, symbol)},
                                places),
                   places.replace(address.getSourceRange(), formatv("static_cast<{0}>({1})", type, local))));
}

} // namespace gpuls::hip
