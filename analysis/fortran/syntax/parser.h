#pragma once

#include "analysis/base/arena.h"
#include "analysis/fortran/source/logical_source.h"
#include "analysis/fortran/syntax/scanner.h"
#include "analysis/fortran/syntax/statement.h"

#include <llvm/ADT/SmallVector.h>

namespace gpuls::fortran {

/// Parses one statement, with no knowledge of any other. Its parts are in the `parse_*.cpp` files.
class Parser : Scanner {
public:
  /// How deep an expression's tree may be. Whatever walks a tree relies on it.
  static constexpr unsigned maxDepth = 2000;

  static const Statement* parse(const SourceStatement& source, Arena& arena);
  /// Whether a statement of fixed form would read two ways without the blank after its keyword, as `module subroutines`
  /// and `parameter n = 1` would.
  static bool hasTellingBlank(const SourceStatement& source);
  /// Reads a stretch of a directive as one expression. Gives its failure, if any.
  static std::pair<const Expr*, std::optional<Failure>> parseOperand(const SourceStatement& source, Span span,
                                                                     Arena& arena);

private:
  using Exprs = llvm::SmallVector<const Expr*, 8>;
  using AttributeSpecs = llvm::SmallVector<AttributeSpec, 4>;

  Parser(const SourceStatement& source, Arena& arena) : Scanner(source.text, source.fixedForm), arena_(arena) {}

  /// A statement whose keyword has just been read.
  template <typename T = Statement>
  T* begin(StatementKind kind, Construct opens = Construct::None) {
    T* statement = arena_.make<T>();
    statement->kind = kind;
    statement->opens = opens;
    statement->keyword = spanFrom(keywordBegin_);
    return statement;
  }

  // parse_statement.cpp. A function for a statement gives null if the text turns out to be another one.
  Statement* statement();
  Statement* keywordStatement();
  bool atAssignment() const;
  bool descend(unsigned levels);

  // parse_expression.cpp
  const Expr* node(ExprKind kind, uint32_t begin, ExprList operands = {}, Ident name = {});
  const Expr* expression(int minPrecedence = 0);
  const Expr* unary();
  const Expr* primary();
  const Expr* number();
  const Expr* string(uint32_t begin);
  const Expr* literal(ExprKind kind, uint32_t begin);
  const Expr* designator();
  const Expr* selectors(const Expr* base);
  const Expr* parenthesised();
  const Expr* conditional(uint32_t begin, const Expr* condition);
  const Expr* arrayConstructor();
  const Expr* argument();
  const Expr* subscript();
  const Expr* starOrExpression();
  void arguments(Exprs& list, char close);
  ExprList argumentList();
  ExprList expressionList();
  ExprList chevrons();
  struct OperatorToken {
    Operator op = Operator::None;
    uint32_t length = 0;
  };
  OperatorToken peekOperator() const;
  OperatorToken operatorAhead() const;
  llvm::StringRef dottedWordAt(uint32_t offset) const;
  Ident genericName();

  // parse_type.cpp
  TypeSpec* typeSpec(bool lettersFollow = false);
  TypeSpec* intrinsicType(bool lettersFollow);
  TypeSpec* vendorType(bool lettersFollow);
  TypeSpec* bareType();
  const TypeSpec* typeBeforeDoubleColon();
  void typeParameters(TypeSpec& type);
  const Expr* starLength();

  // parse_declaration.cpp
  std::optional<AttributeSpec> attribute(Attribute first, Attribute last);
  std::optional<AttributeSpec> objectAttribute(Attribute last);
  void cudaAttributes(AttributeSpecs& list, uint32_t begin);
  void declarationHead(Declaration& declaration, AttributeSpecs list = {});
  ExprList cobounds();
  Entity entity();
  void entities(Declaration& declaration);
  const Expr* dataValues();
  Statement* typeDeclaration();
  Statement* attributeStatement();
  Statement* parameterStatement();
  Statement* commonStatement();
  Statement* crayPointerStatement();
  Statement* procedureDeclaration();
  Statement* recordStatement();
  Statement* nameList(StatementKind kind);
  Statement* genericStatement();
  Statement* implicitStatement();
  Statement* dataStatement();
  Statement* equivalenceStatement();
  Statement* namelistStatement();

  // parse_unit.cpp
  Statement* named(StatementKind kind, Construct opens);
  Statement* submoduleStatement();
  Statement* procedureHeader();
  void procedureSignature(ProcedureHeader& header, AttributeSpecs& prefixes);
  Statement* entryStatement();
  Statement* endStatement();
  Statement* useStatement();
  Statement* interfaceStatement(bool abstract);
  Statement* typeDefinition();
  Statement* structureStatement();
  Statement* ignored(StatementKind kind = StatementKind::Ignored, Construct opens = Construct::None);

  // parse_executable.cpp
  Executable* executable(StatementKind kind, Construct opens = Construct::None);
  ExprList list(std::initializer_list<const Expr*> items) { return arena_.copy(ExprList(items)); }
  ExprList condition();
  llvm::ArrayRef<uint32_t> labelList();
  void guardedAction(Executable& statement);
  void concurrentHeader(Executable& statement);
  Statement* assignment();
  Statement* callStatement();
  Statement* ifStatement();
  Statement* elseStatement();
  Statement* doStatement();
  Statement* maskedStatement(StatementKind kind, Construct opens);
  Statement* selectCase();
  Statement* associations(StatementKind kind, Construct opens);
  Statement* caseStatement(StatementKind kind);
  Statement* typeGuard(bool polymorphic);
  Statement* allocation(StatementKind kind);
  Statement* transfer(StatementKind kind);
  Statement* controlled(StatementKind kind, Construct opens = Construct::None);
  Statement* goToStatement();
  Statement* jump(StatementKind kind);
  Statement* withOperands(StatementKind kind);

  // parse_directive.cpp
  Statement* cufDirective();
  Clause reductionClause();
  Statement* compilerDirective();
  Statement* ignoredChecksOfList();

  Arena& arena_;
  uint32_t keywordBegin_ = 0;
  unsigned depth_ = 0;
  bool tooDeep_ = false;
  bool usesCuda_ = false;
  /// Parentheses may hold any number of items, and stars.
  bool inList_ = false;
};

} // namespace gpuls::fortran
