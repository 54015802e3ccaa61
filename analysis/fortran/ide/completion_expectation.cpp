#include "analysis/fortran/ide/completion_expectation.h"

#include "analysis/fortran/ide/parameters.h"
#include "analysis/fortran/syntax/queries.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace gpuls::fortran {
namespace {

/// Libraries take their options as plain integers, so only the dummy's name tells which are meant: those that are
/// declared in one statement with `constant`.
struct Option {
  llvm::StringLiteral procedurePrefix;
  llvm::StringLiteral dummyPart;
  llvm::StringLiteral constant;
};

constexpr Option options[] = {
    {"cufft", "direction", "cufft_forward"},    {"cufft", "ffttype", "cufft_c2c"},
    {"cuda", "kdir", "cudamemcpyhosttodevice"}, {"cu", "trans", "cublas_op_n"},
    {"cu", "uplo", "cublas_fill_mode_lower"},   {"cu", "side", "cublas_side_left"},
    {"cu", "diag", "cublas_diag_non_unit"},     {"cusolver", "jobz", "cusolver_eig_mode_vector"},
    {"acc_", "dev_type", "acc_device_nvidia"},  {"mpi_", "comm", "mpi_comm_world"},
    {"mpi_", "type", "mpi_double_precision"},   {"mpi_", "op", "mpi_sum"},
};

const Symbol* constantFor(const Symbol& dummy, Name procedure, const Scope& scope) {
  for (const Option& option : options)
    if (procedure.str().starts_with(option.procedurePrefix) && dummy.name.str().contains(option.dummyPart))
      return lookup(scope, Name::of(option.constant)).first();
  return nullptr;
}

Type typeOf(const Symbol& symbol) {
  return symbol.interface && symbol.interface->result ? symbol.interface->result->type : symbol.type;
}

int pointsAsArgument(const Symbol& symbol, const Symbol& dummy) {
  int points = symbol.name == dummy.name ? 20 : 0;
  const Type type = typeOf(symbol);
  if (type.category == dummy.type.category && type.known())
    points += type.kind == dummy.type.kind && type.derived == dummy.type.derived ? 10 : 5;
  else if (type.known() && !type.derived && dummy.type.known() && !dummy.type.is(TypeCategory::Any))
    points -= 10;
  if (symbol.kind != SymbolKind::Variable)
    return points;
  if (dummy.rank > 0 && !type.derived)
    points += symbol.rank > 0 ? 5 : -10;
  if (dummy.ignored.memory || dummy.has(Attribute::Value))
    return points;
  if (isDeviceOnly(dummy.memory))
    return points + (isHostOnly(symbol.memory) ? 0 : 12);
  return points - (isDeviceOnly(symbol.memory) ? 12 : 0);
}

} // namespace

Expectation::Expectation(const FileView& view, const Scope* scope, llvm::StringRef before, const LooseText& loose) {
  if (!scope || loose.words.empty())
    return;
  if (const LooseText::Word* head = loose.openHead()) {
    const Symbol* named = head->found.first();
    if (loose.open.back().isChevron || (named && named->isData()))
      category_ = TypeCategory::Integer;
    else if (!named && isOneOf(head->name, {"if", "elseif", "while"}) && before.rtrim().ends_with("("))
      category_ = TypeCategory::Logical;
    else
      expectArgument(view, *scope, loose);
  } else if (loose.open.empty()) {
    const auto last = llvm::find_if(llvm::reverse(loose.words), [&](const LooseText::Word& word) {
      return word.depth == 0 && before.drop_front(word.span.end).contains('=');
    });
    if (last != loose.words.rend() && last->found.first())
      category_ = last->found.first()->type.category;
  }
}

void Expectation::expectArgument(const FileView& view, const Scope& scope, const LooseText& loose) {
  const LooseText::Word& callee = *loose.openHead();
  for (const ParameterList& list : parameterListsOf(view, callee)) {
    const size_t index = list.indexOf(loose.open.back().keywords);
    const Symbol* dummy = index < list.parameters.size() ? list.parameters[index].symbol : nullptr;
    if (!dummy)
      continue;
    dummies_.push_back(dummy);
    if (!constant_ && dummy->isBuiltin() && !dummy->type.is(TypeCategory::Character))
      constant_ = constantFor(*dummy, callee.name, scope);
  }
}

int Expectation::pointsFor(const Symbol& symbol) const {
  if (constant_ && symbol.owner == constant_->owner && symbol.site.statement == constant_->site.statement)
    return &symbol == constant_ ? 52 : 48;
  if (dummies_.empty())
    return category_ != TypeCategory::Unknown && typeOf(symbol).is(category_) ? 6 : 0;
  return std::ranges::max(
      llvm::map_to_vector(dummies_, [&](const Symbol* dummy) { return pointsAsArgument(symbol, *dummy); }));
}

bool takesProcedure(const FileView& view, llvm::StringRef before, const LooseText& loose) {
  const LooseText::Word* head = loose.openHead();
  if (!head)
    return before.rtrim().ends_with("=>");
  return head->name == "c_funloc" || llvm::any_of(parameterListsOf(view, *head), [&](const ParameterList& list) {
           const size_t index = list.indexOf(loose.open.back().keywords);
           const Symbol* dummy = index < list.parameters.size() ? list.parameters[index].symbol : nullptr;
           return dummy && dummy->kind == SymbolKind::Procedure;
         });
}

} // namespace gpuls::fortran
