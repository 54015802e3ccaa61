#pragma once

#include "analysis/fortran/sema/resolver.h"

namespace gpuls::fortran {

/// Gives the expressions of one statement their meaning.
/// `typer.cpp` has names and designators, `type_literals.cpp` type specifiers and literals, `type_calls.cpp` calls, and
/// `type_operations.cpp` operations.
class Typer {
public:
  Typer(Resolver& resolver, const Scope& scope, StatementIndex statement)
      : resolver_(resolver), scope_(scope), statement_(statement) {}

  const Value* value(const Expr& expr);
  /// Null stays null.
  ValueList values(ExprList list);
  Type type(const TypeSpec& spec);
  /// The length is null if none is written.
  std::pair<Type, const Value*> typeAndLength(const TypeSpec& spec);
  /// The operand of a CALL statement.
  const Value* subroutineCall(const Expr& reference);
  /// The call that an assignment stands for, an Unknown if there may be one, or null if it is intrinsic.
  const Value* definedAssignment(const Value& target, const Value& source, Span operatorSpan);
  const Value* make(const Value& value) { return resolver_.facts.arena.make(value); }

private:
  /// A call that is being resolved.
  struct CallSite {
    Span span;
    Ident name;
    bool isFunction = true;
    ValueList actuals;
    llvm::SmallVector<Argument, 8> arguments;
    /// The object before the `%`.
    const Value* object = nullptr;
  };

  // typer.cpp
  llvm::StringRef textOf(Span span) const {
    return resolver_.file.source->statements[statement_].text.slice(span.begin, span.end);
  }
  Space space() const { return resolver_.inCufLoop && scope_.space == Space::Host ? Space::Device : scope_.space; }
  void refer(Span span, const Symbol& symbol) { resolver_.refer(statement_, span, symbol); }
  void report(Fault::Kind kind, const Ident& name, const Symbol* symbol = nullptr);
  Lookup find(Name name);
  const Value* meaningOf(const Expr& expr);
  const Value* coindexed(const Expr& expr);
  const Value* unknown(Span span, ValueList operands = {}, Name name = {});
  const Value* name(const Ident& name);
  const Value* object(const Ident& name, const Symbol& symbol);
  void placeInMemory(Value& value, const Symbol& symbol) const;
  Lookup findMember(const Value& base, const Ident& name);
  const Value* component(const Expr& expr, const Value& base, const Lookup& member);
  const Value* apply(const Expr& expr);
  const Value* part(const Expr& expr, const Value& base);
  const Value* list(const Expr& expr);
  const Value* arrayConstructor(const Expr& expr);
  const Value* impliedDo(const Expr& expr);

  // type_literals.cpp
  Type typeOfKind(const TypeSpec& spec, const Value* kind);
  Type derivedType(const TypeSpec& spec);
  const Value* literal(const Expr& expr);
  const Value* kindSuffix(const Expr& suffix);

  // type_calls.cpp
  CallSite callSite(const Expr& reference, const Ident& name, bool isFunction);
  const Value* callByName(const CallSite& site, const Lookup& found);
  const Value* callMember(const CallSite& site, const Lookup& member);
  const Value* callGeneric(const CallSite& site, const Lookup& found);
  const Value* callSpecific(const CallSite& site, const Symbol& named, const Symbol& procedure, Resolution resolution);
  const Value* callImplicit(const CallSite& site, const Symbol* named);
  const Value* callIntrinsic(const CallSite& site, const Intrinsic& intrinsic, const Symbol* named, bool overloaded);
  const Value* callUnknown(const CallSite& site, const Symbol* named, SymbolList candidates = {},
                           Resolution resolution = Resolution::Unknown);
  Value callValue(const CallSite& site, Call call, llvm::ArrayRef<Argument> arguments);
  const Value* structureConstructor(const CallSite& site, const Symbol& type);

  // type_operations.cpp
  const Value* operation(const Expr& expr);
  const Value* definedOperation(const CallSite& site, bool& mayExist);

  Resolver& resolver_;
  const Scope& scope_;
  StatementIndex statement_;
  bool inExpression_ = false;
};

} // namespace gpuls::fortran
