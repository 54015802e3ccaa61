#include "analysis/fortran/ide/signature_help.h"

#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/ide/cursor.h"
#include "analysis/fortran/ide/describe.h"
#include "analysis/fortran/ide/doc_comments.h"
#include "analysis/fortran/ide/intrinsic_docs.h"
#include "analysis/fortran/ide/parameters.h"

namespace gpuls::fortran {
namespace {

void addParameter(Signature& signature, llvm::StringRef text, std::string documentation) {
  if (!signature.parameters.empty())
    signature.label += ", ";
  const auto begin = static_cast<uint32_t>(signature.label.size());
  signature.label += text;
  signature.parameters.push_back({{begin, static_cast<uint32_t>(signature.label.size())}, std::move(documentation)});
}

Signature chevronSignature(const LooseText::Bracket& bracket, bool isLoop) {
  const std::string star = isLoop ? " With *, the compiler chooses." : "";
  Signature signature{"<<<", "The shape of the launch."};
  addParameter(signature, "grid", "The number of blocks: an integer or a type(dim3)." + star);
  addParameter(signature, "block", "The number of threads in each block: an integer or a type(dim3)." + star);
  addParameter(signature, "bytes", "Optional: the dynamic shared memory of each block, in bytes.");
  addParameter(signature, "stream", "Optional: the stream, an integer(cuda_stream_kind).");
  signature.label += ">>>";
  signature.activeParameter = bracket.keywords.back() == "stream" ? 3 : bracket.keywords.size() - 1;
  return signature;
}

llvm::StringRef labelOf(const ParameterList& list, const LooseText::Word& name) {
  if (!list.callee)
    return name.name.str();
  // The names of a library's specifics are ours, not the vendor's.
  const Symbol* named = name.found.first();
  return list.callee->isBuiltin() && named && named->isBuiltin() ? named->spelling : list.callee->spelling;
}

Signature signatureOf(const ParameterList& list, const LooseText::Word& name, llvm::ArrayRef<Name> keywords) {
  Signature signature{labelOf(list, name).str() + "("};
  for (const auto& [text, symbol] : list.parameters) {
    const std::string comment = symbol ? documentationOf(*symbol) : "";
    addParameter(signature, text,
                 symbol      ? declarationOf(*symbol) + (comment.empty() ? "" : "\n\n" + comment)
                 : list.form ? inWords((*list.form)[signature.parameters.size()], *list.form)
                             : "");
  }
  signature.label += ")";
  signature.activeParameter = list.indexOf(keywords);
  if (!list.callee)
    signature.documentation = summaryOf(*findIntrinsic(name.name));
  for (const Symbol* symbol : {list.callee, list.callee ? list.callee->interface : nullptr, name.found.first()})
    if (symbol && signature.documentation.empty())
      signature.documentation = documentationOf(*symbol);
  return signature;
}

/// The specific of the innermost call of that name around the cursor, where the statement is complete enough to tell.
const Symbol* selectedAt(const Query& query, Name name) {
  const Symbol* selected = nullptr;
  for (const Action* action : query.view.actionsIn({query.offset, query.offset}))
    forEachCall(*action, [&](const Value& value) {
      if (value.name == name && query.view.syntax.locate(action->index, value.span).span.touches(query.offset))
        selected = value.call->procedure;
    });
  return selected;
}

bool takes(const ParameterList& list, llvm::ArrayRef<Name> keywords) {
  for (size_t count = 1; count <= keywords.size(); ++count)
    if (list.indexOf(keywords.take_front(count)) >= list.parameters.size())
      return false;
  return true;
}

} // namespace

SignatureHelp signatureHelp(const Query& query) {
  const auto typed = typedBefore(query.view, query.offset);
  if (!typed)
    return {};
  const LooseText loose(typed->text, query.view, typed->scope);
  for (const LooseText::Bracket& bracket : llvm::reverse(loose.open)) {
    if (bracket.isChevron)
      return {{chevronSignature(bracket, typed->role == StatementRole::CufDirective)}};
    // `real(8)` at the start of a statement is a type.
    if (!bracket.head || *bracket.head == 0)
      continue;
    const LooseText::Word& name = loose.words[*bracket.head];
    const std::vector<ParameterList> lists = parameterListsOf(query.view, name);
    if (lists.empty())
      continue;
    SignatureHelp help;
    for (const ParameterList& list : lists)
      help.signatures.push_back(signatureOf(list, name, bracket.keywords));
    const Symbol* selected = selectedAt(query, name.name);
    auto active = llvm::find_if(lists, [&](const ParameterList& list) { return selected && list.callee == selected; });
    if (active == lists.end())
      active = llvm::find_if(lists, [&](const ParameterList& list) { return takes(list, bracket.keywords); });
    help.active = active == lists.end() ? 0 : active - lists.begin();
    return help;
  }
  return {};
}

} // namespace gpuls::fortran
