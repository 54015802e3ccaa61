#include "analysis/fortran/syntax/parser.h"

#include "analysis/fortran/syntax/offload_directive.h"

namespace gpuls::fortran {

bool Parser::hasTellingBlank(const SourceStatement& source) {
  if (!source.fixedForm)
    return false;
  llvm::StringRef text = source.text;
  const auto bytesOf = [&](size_t begin, size_t end) {
    return source.locate({static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}).span.size();
  };
  const size_t size = text.size();
  if (text.consume_front_insensitive("module"))
    return !text.empty() && llvm::all_of(text, isNameCharacter) && bytesOf(size - text.size(), size) == text.size();
  return text.consume_front_insensitive("parameter") && !text.empty() && isNameStart(text.front()) &&
         bytesOf(size - text.size() - 1, size - text.size() + 1) > 2;
}

const Statement* Parser::parse(const SourceStatement& source, Arena& arena) {
  Parser parser(source, arena);
  Statement* statement = nullptr;
  switch (source.role) {
  case StatementRole::Code:
    if (source.text.starts_with("gpuls$ignore"))
      statement = parser.ignoredChecksOfList();
    else if (hasTellingBlank(source) && parser.keyword("module"))
      statement = parser.named(StatementKind::Module, Construct::Module);
    else if (hasTellingBlank(source) && parser.keyword("parameter"))
      statement = parser.parameterStatement();
    else
      statement = parser.statement();
    break;
  case StatementRole::CufDirective: statement = parser.cufDirective(); break;
  case StatementRole::AccDirective:
  case StatementRole::OmpDirective: return parseOffloadDirective(source, arena);
  case StatementRole::CompilerDirective: statement = parser.compilerDirective(); break;
  case StatementRole::MissingInclude: statement = parser.ignored(StatementKind::MissingInclude); break;
  }
  if (!parser.atEnd())
    parser.failExpecting("the end of the statement");
  if (const auto& failure = parser.failure())
    statement->error = arena.make(SyntaxError{failure->span, arena.save(failure->message), parser.tooDeep_});
  statement->usesCuda = parser.usesCuda_;
  return statement;
}

bool Parser::descend(unsigned levels) {
  depth_ += levels;
  if (depth_ > maxDepth && !failure()) {
    tooDeep_ = true;
    fail({position(), position()}, "this statement is nested too deeply to be checked");
  }
  return depth_ <= maxDepth;
}

bool Parser::atAssignment() const {
  if (!atName())
    return false;
  uint32_t offset = skipName(position());
  for (char next = charAt(offset); next != '='; next = charAt(offset)) {
    if (next == '(' || next == '[')
      offset = skipGroup(offset);
    else if (next == '%' || (next == '.' && isNameStart(charAt(offset + 1))))
      offset = skipName(skipBlanks(offset + 1));
    else
      return false;
  }
  // `DO10I=1,5` differs from an assignment only by its comma.
  return !fixedForm() || charAt(findUngrouped(offset, ",")) != ',';
}

Statement* Parser::statement() {
  Ident constructName;
  if (const uint32_t next = skipName(position()); atName() && charAt(next) == ':' && charAt(next + 1) != ':') {
    constructName = name();
    advance(1);
  }
  keywordBegin_ = position();
  Statement* statement = atAssignment() ? assignment() : keywordStatement();
  if (!statement) {
    statement = begin(StatementKind::Unrecognised);
    // A half-typed assignment gets the more telling message.
    if (const char next = charAt(skipName(position())); atName() && (next == '(' || next == '%')) {
      designator();
      expect('=');
    }
    failExpecting("a statement");
  }
  if (constructName && isExecutable(statement->opens))
    statement->name = constructName;
  else if (constructName)
    fail(constructName.span, "only a construct can have a name");
  return statement;
}

Statement* Parser::keywordStatement() {
  using K = StatementKind;
  using C = Construct;
  struct Form {
    llvm::StringLiteral keyword;
    Statement* (*parse)(Parser&);
  };
  // In order of initials. Where one keyword starts another, the longer comes first, for fixed form.
  static constexpr Form forms[] = {
      {"abstract interface", [](Parser& p) { return p.interfaceStatement(true); }},
      {"accept", [](Parser& p) { return p.transfer(K::Read); }},
      {"allocate", [](Parser& p) { return p.allocation(K::Allocate); }},
      {"assign", [](Parser& p) { return p.atDigit() ? p.ignored() : nullptr; }},
      {"associate", [](Parser& p) { return p.associations(K::Associate, C::Associate); }},
      {"backspace", [](Parser& p) { return p.controlled(K::FileOperation); }},
      {"block data", [](Parser& p) { return p.named(K::BlockData, C::BlockData); }},
      {"block", [](Parser& p) -> Statement* { return p.executable(K::Block, C::Block); }},
      {"call", [](Parser& p) { return p.callStatement(); }},
      {"case", [](Parser& p) { return p.caseStatement(K::Case); }},
      {"change team", [](Parser& p) { return p.associations(K::ChangeTeam, C::Team); }},
      {"class default", [](Parser& p) { return p.jump(K::TypeGuard); }},
      {"class is", [](Parser& p) { return p.typeGuard(true); }},
      {"close", [](Parser& p) { return p.controlled(K::FileOperation); }},
      {"common", [](Parser& p) { return p.commonStatement(); }},
      {"contains", [](Parser& p) { return p.begin(K::Contains); }},
      {"continue", [](Parser& p) -> Statement* { return p.executable(K::Continue); }},
      {"critical", [](Parser& p) { return p.controlled(K::Critical, C::Critical); }},
      {"cycle", [](Parser& p) { return p.jump(K::Cycle); }},
      {"data", [](Parser& p) { return p.dataStatement(); }},
      {"deallocate", [](Parser& p) { return p.allocation(K::Deallocate); }},
      {"decode", [](Parser& p) { return p.transfer(K::OtherAction); }},
      {"do", [](Parser& p) { return p.doStatement(); }},
      {"encode", [](Parser& p) { return p.transfer(K::OtherAction); }},
      {"end file", [](Parser& p) { return p.controlled(K::FileOperation); }},
      {"entry", [](Parser& p) { return p.entryStatement(); }},
      {"enumerator", [](Parser& p) { return p.nameList(K::Enumerator); }},
      {"enumeration type", [](Parser& p) { return p.typeDefinition(); }},
      {"enum", [](Parser& p) { return p.ignored(K::Enum, C::Enum); }},
      {"equivalence", [](Parser& p) { return p.equivalenceStatement(); }},
      {"error stop", [](Parser& p) { return p.withOperands(K::Stop); }},
      {"event post", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"event wait", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"exit", [](Parser& p) { return p.jump(K::Exit); }},
      {"fail image", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"final", [](Parser& p) { return p.nameList(K::Final); }},
      {"flush", [](Parser& p) { return p.controlled(K::FileWait); }},
      {"forall", [](Parser& p) { return p.maskedStatement(K::Forall, C::Forall); }},
      {"format", [](Parser& p) { return p.peek() == '(' ? p.ignored() : nullptr; }},
      {"form team", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"generic", [](Parser& p) { return p.genericStatement(); }},
      {"go to", [](Parser& p) { return p.goToStatement(); }},
      {"if", [](Parser& p) { return p.ifStatement(); }},
      {"implicit", [](Parser& p) { return p.implicitStatement(); }},
      {"import", [](Parser& p) { return p.nameList(K::Import); }},
      {"inquire", [](Parser& p) { return p.transfer(K::FileOperation); }},
      {"interface", [](Parser& p) { return p.interfaceStatement(false); }},
      {"lock", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"map", [](Parser& p) { return p.atEnd() ? p.begin(K::Overlay, C::Map) : nullptr; }},
      {"module procedure", [](Parser& p) { return p.atEnd() ? nullptr : p.nameList(K::ModuleProcedure); }},
      {"namelist", [](Parser& p) { return p.namelistStatement(); }},
      {"notify wait", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"nullify", [](Parser& p) { return p.allocation(K::Nullify); }},
      {"open", [](Parser& p) { return p.controlled(K::FileOperation); }},
      {"parameter", [](Parser& p) { return p.parameterStatement(); }},
      {"pause", [](Parser& p) { return p.withOperands(K::OtherAction); }},
      {"pointer", [](Parser& p) { return p.peek() == '(' ? p.crayPointerStatement() : nullptr; }},
      {"print", [](Parser& p) { return p.transfer(K::Print); }},
      {"procedure", [](Parser& p) { return p.procedureDeclaration(); }},
      {"program", [](Parser& p) { return p.named(K::Program, C::Program); }},
      {"rank", [](Parser& p) { return p.caseStatement(K::RankCase); }},
      {"read", [](Parser& p) { return p.transfer(K::Read); }},
      {"record", [](Parser& p) { return p.recordStatement(); }},
      {"return", [](Parser& p) { return p.withOperands(K::Return); }},
      {"rewind", [](Parser& p) { return p.controlled(K::FileOperation); }},
      {"select case", [](Parser& p) { return p.selectCase(); }},
      {"select rank", [](Parser& p) { return p.associations(K::SelectRank, C::Select); }},
      {"select type", [](Parser& p) { return p.associations(K::SelectType, C::Select); }},
      {"sequence", [](Parser& p) { return p.begin(K::Ignored); }},
      {"stop", [](Parser& p) { return p.withOperands(K::Stop); }},
      {"structure", [](Parser& p) { return p.structureStatement(); }},
      {"submodule", [](Parser& p) { return p.submoduleStatement(); }},
      {"sync all", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"sync images", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"sync memory", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"sync team", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"type is", [](Parser& p) { return p.typeGuard(false); }},
      {"type", [](Parser& p) { return p.peek() == '(' ? nullptr : p.typeDefinition(); }},
      {"union", [](Parser& p) { return p.atEnd() ? p.begin(K::Overlay, C::Union) : nullptr; }},
      {"unlock", [](Parser& p) { return p.controlled(K::OtherAction); }},
      {"use", [](Parser& p) { return p.useStatement(); }},
      {"wait", [](Parser& p) { return p.controlled(K::FileWait); }},
      {"where", [](Parser& p) { return p.maskedStatement(K::Where, C::Where); }},
      {"write", [](Parser& p) { return p.transfer(K::Write); }},
  };
  const Mark start = mark();
  const char initial = peek();
  constexpr auto initialOf = [](const Form& form) { return *form.keyword.data(); };
  static_assert(std::ranges::is_sorted(forms, {}, initialOf));
  for (const Form& form : std::ranges::equal_range(forms, initial, {}, initialOf)) {
    if (!keyword(form.keyword, /*numberMayFollow=*/true))
      continue;
    if (Statement* statement = form.parse(*this))
      return statement;
    reset(start);
  }
  for (const auto parse : {&Parser::endStatement, &Parser::elseStatement, &Parser::procedureHeader,
                           &Parser::typeDeclaration, &Parser::attributeStatement}) {
    if (Statement* statement = (this->*parse)())
      return statement;
    reset(start);
  }
  // Before Fortran 2008, no blank had to part STOP from a named constant.
  if (skipName(position()) == text().size() && text().substr(position()).starts_with_insensitive("stop")) {
    advance(4);
    return withOperands(K::Stop);
  }
  return keyword("module") ? named(K::Module, C::Module) : nullptr;
}

} // namespace gpuls::fortran
