#include "analysis/fortran/ide/call_snippets.h"

#include <llvm/ADT/StringExtras.h>

namespace gpuls::fortran {
namespace {

constexpr const char* chevrons = "<<<${1:grid}, ${2:block}>>>";

std::string escaped(llvm::StringRef name) {
  return llvm::join(llvm::SmallVector<llvm::StringRef>(llvm::split(name, '$')), "\\$");
}

bool isRequired(const ParameterList& list, size_t index) {
  if (list.form)
    return !(*list.form)[index].has(IntrinsicDummy::Trait::Optional);
  const Symbol* dummy = list.parameters[index].symbol;
  return dummy && !dummy->has(Attribute::Optional);
}

} // namespace

std::string callSnippet(llvm::StringRef name, llvm::ArrayRef<ParameterList> lists) {
  const bool launches = !lists.empty() && llvm::all_of(lists, [](const ParameterList& list) {
    return list.callee && list.callee->interface->space == Space::Kernel;
  });
  unsigned stops = launches ? 2 : 0;
  llvm::SmallVector<std::string> arguments;
  if (lists.size() != 1 || (!lists.front().callee && !lists.front().form))
    arguments.push_back("$" + std::to_string(++stops));
  else
    for (const auto [index, parameter] : llvm::enumerate(lists.front().parameters))
      if (isRequired(lists.front(), index))
        arguments.push_back("${" + std::to_string(++stops) + ":" + escaped(parameter.name) + "}");
  return escaped(name) + (launches ? chevrons : "") + "(" + llvm::join(arguments, ", ") + ")";
}

std::string callSnippet(llvm::StringRef name, bool isKernel) {
  return escaped(name) + (isKernel ? chevrons + std::string("($3)") : "($1)");
}

} // namespace gpuls::fortran
