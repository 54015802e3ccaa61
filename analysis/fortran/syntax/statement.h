#pragma once

#include "analysis/fortran/syntax/attribute.h"
#include "analysis/fortran/syntax/expr.h"

namespace gpuls::fortran {

/// Each group has the struct that its comment names.
enum class StatementKind : uint8_t {
  // Statement
  Unrecognised,
  /// It says nothing that analysis needs: FORMAT, ASSIGN, an unknown directive. SEQUENCE is told by its text.
  Ignored,
  MissingInclude,
  Contains,
  Program,
  Module,
  BlockData,
  Enum,
  /// UNION or MAP
  Overlay,
  // End
  End,
  // Submodule
  Submodule,
  // ProcedureHeader
  Procedure,
  Entry,
  // Use
  Use,
  // Implicit
  Implicit,
  // Declaration
  TypeDeclaration,
  /// Attributes without a type; also PARAMETER and COMMON.
  AttributeStatement,
  /// Also a binding, and the list in a generic interface.
  ProcedureDeclaration,
  /// A list in a generic interface, or the start of a separate module procedure.
  ModuleProcedure,
  Enumerator,
  /// Entities alternate: pointer, pointee.
  CrayPointer,
  Import,
  /// `name` is the generic; entities are its specifics.
  Generic,
  Final,
  Interface,
  /// Entities are the type parameters.
  TypeDefinition,
  // Directive
  CufKernel,
  IgnoreTkr,
  PartialModule,
  /// OpenACC or OpenMP
  Offload,
  // Executable, from here on; the first three may stand among the declarations.
  /// operands: objects; controls: values
  Data,
  /// operands: a Tuple for each set
  Equivalence,
  /// operands: a Keyword for each group, over a Tuple
  Namelist,
  /// operands: target, value. It may be a statement function.
  Assignment,
  PointerAssignment,
  /// operands: the callee, in an Apply if it has arguments; controls: the chevrons' values
  Call,
  /// operands: condition; `action`
  If,
  IfThen,
  ElseIf,
  Else,
  ArithmeticIf,
  /// operands: variable, first, last and perhaps step; none for an endless loop
  Do,
  DoWhile,
  /// controls: a Keyword over a Range for each index; operands: the mask, if any, and the names with a locality
  DoConcurrent,
  /// As DoConcurrent; `action` unless it opens a construct.
  Forall,
  /// operands: mask; `action` unless it opens a construct
  Where,
  ElseWhere,
  SelectCase,
  /// operands: values and ranges; none for the default
  Case,
  /// operands: the selector, in a Keyword if it is renamed
  SelectType,
  /// `type` is null for the default.
  TypeGuard,
  SelectRank,
  RankCase,
  /// operands: a Keyword for each name
  Associate,
  Block,
  Critical,
  ChangeTeam,
  /// operands: objects; controls: options
  Allocate,
  Deallocate,
  Nullify,
  /// operands: items; controls: unit, format and other specifiers
  Read,
  Write,
  Print,
  /// OPEN, CLOSE, INQUIRE, REWIND, BACKSPACE, ENDFILE
  FileOperation,
  /// FLUSH, WAIT
  FileWait,
  GoTo,
  ComputedGoTo,
  /// `name` is the construct that it refers to.
  Exit,
  Cycle,
  Return,
  Stop,
  Continue,
  /// Image control and PAUSE
  OtherAction,
};

enum class Construct : uint8_t {
  None,
  Program,
  Module,
  Submodule,
  BlockData,
  Subroutine,
  Function,
  SeparateProcedure,
  Interface,
  Type,
  Enum,
  Structure,
  Union,
  Map,
  If,
  Do,
  Select,
  Associate,
  Block,
  Critical,
  Team,
  Where,
  Forall,
};

/// The words after END.
llvm::StringRef spellingOf(Construct construct);
/// Whether a bare END can close it.
inline bool isUnit(Construct construct) {
  return construct >= Construct::Program && construct <= Construct::SeparateProcedure;
}
inline bool isProcedure(Construct construct) {
  return construct >= Construct::Subroutine && construct <= Construct::SeparateProcedure;
}
inline bool isExecutable(Construct construct) { return construct >= Construct::If; }

struct SyntaxError {
  Span span;
  llvm::StringRef message;
  /// The statement may be right, but is past the parser's limit.
  bool tooDeep = false;
};

/// A statement with an error keeps its kind and what was read before the error.
struct Statement {
  StatementKind kind = StatementKind::Unrecognised;
  Construct opens = Construct::None;
  /// It has syntax that only CUDA Fortran has.
  bool usesCuda = false;
  /// The words that tell its kind.
  Span keyword;
  /// What it defines, closes or refers to: a unit, a type, a generic, a construct, a module.
  Ident name;
  const SyntaxError* error = nullptr;

  template <typename Derived>
  const Derived* as() const {
    return kind >= Derived::firstKind && kind <= Derived::lastKind ? static_cast<const Derived*>(this) : nullptr;
  }
};

template <StatementKind First, StatementKind Last = First>
struct StatementOf : Statement {
  static constexpr StatementKind firstKind = First;
  static constexpr StatementKind lastKind = Last;
};

struct End : StatementOf<StatementKind::End> {
  /// None for a bare END.
  Construct closes = Construct::None;
};

struct Submodule : StatementOf<StatementKind::Submodule> {
  Ident ancestor;
  Ident parent;
};

struct AttributeSpec {
  Attribute attribute;
  Span span;
  /// Bounds, the parent type, the passed object, or the operands of a launch prefix.
  ExprList arguments;
  /// The whole `attributes(...)` that it stands in, if any.
  Span group;
};

struct ProcedureHeader : StatementOf<StatementKind::Procedure, StatementKind::Entry> {
  llvm::ArrayRef<AttributeSpec> prefixes;
  const TypeSpec* type = nullptr;
  /// An alternate return has no name.
  llvm::ArrayRef<Ident> dummies;
  Ident result;

  const AttributeSpec* findPrefix(Attribute attribute) const {
    const auto* found = llvm::find_if(prefixes, [&](const AttributeSpec& spec) { return spec.attribute == attribute; });
    return found != prefixes.end() ? found : nullptr;
  }
};

struct UseItem {
  Ident local;
  /// The same as `local` unless it is renamed.
  Ident remote;
};

struct Use : StatementOf<StatementKind::Use> {
  bool intrinsic = false;
  bool only = false;
  llvm::ArrayRef<UseItem> items;
};

struct ImplicitRule {
  const TypeSpec* type;
  char first;
  char last;
};

struct Implicit : StatementOf<StatementKind::Implicit> {
  bool noneType = false;
  bool noneExternal = false;
  llvm::ArrayRef<ImplicitRule> rules;
};

struct Entity {
  Ident name;
  /// With its bounds, length and initial value.
  Span span;
  ExprList bounds;
  const Expr* length = nullptr;
  /// After `=` or `=>`, or a Tuple between slashes.
  const Expr* initializer = nullptr;
  ExprList cobounds;
};

struct Declaration : StatementOf<StatementKind::TypeDeclaration, StatementKind::TypeDefinition> {
  /// In a procedure declaration, a Derived type names the interface.
  const TypeSpec* type = nullptr;
  llvm::ArrayRef<AttributeSpec> attributes;
  llvm::ArrayRef<Entity> entities;
  /// Where the type and the attributes end.
  uint32_t headEnd = 0;
  bool hasDoubleColon = false;
  /// `procedure(name)` as against `procedure(type(name))`.
  bool namesInterface = false;
};

/// A word of a directive with what follows it in parentheses.
struct Clause {
  Ident name;
  /// The operator of a reduction, or the letters of `ignore_tkr`.
  Ident modifier;
  ExprList arguments;
};

/// CufKernel: the clauses are its reductions. IgnoreTkr: one clause per dummy. PartialModule: one per pattern.
struct Directive : StatementOf<StatementKind::CufKernel, StatementKind::Offload> {
  llvm::ArrayRef<Clause> clauses;
  const Expr* depth = nullptr;
  ExprList chevrons;
};

struct Executable : StatementOf<StatementKind::Data, StatementKind::OtherAction> {
  ExprList operands;
  ExprList controls;
  const TypeSpec* type = nullptr;
  /// The statement that an IF, WHERE or FORALL statement guards.
  const Statement* action = nullptr;
  /// The label that ends a DO loop, or the targets of a branch.
  llvm::ArrayRef<uint32_t> labels;
  /// From `<<<` to `>>>`; empty if there are none.
  Span chevrons;
};

inline bool isDoLoop(StatementKind kind) { return kind >= StatementKind::Do && kind <= StatementKind::DoConcurrent; }

} // namespace gpuls::fortran
