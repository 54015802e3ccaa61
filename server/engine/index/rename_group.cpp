#include "server/engine/index/rename_group.h"

namespace gpuls::indexing {

RenameGroup::RenameGroup(ProjectIndex& index, const Pointed& pointed) : name(pointed.name) {
  Namesakes namesakes(index, name);
  namesakes.joinForRenaming();
  own = namesakes.mentionsOf(pointed.symbols);
  SymbolSet symbols;
  for (const Mention& mention : own)
    symbols.insert(mention.symbol().id);
  llvm::copy_if(namesakes.all(), std::back_inserter(others),
                [&](const Mention& each) { return !symbols.contains(each.symbol().id); });
  places = placesOf(own, UseRole::Spelled);
  declaringFiles = filesOf(placesOf(own, UseRole::Declares));
  definingFiles = filesOf(placesOf(own, UseRole::Defines));
  isLocal = llvm::all_of(own, [](const Mention& each) { return each.symbol().isLocal; });
  if (!isLocal)
    return;
  for (const FileId file : declaringFiles) {
    const std::vector<Mention> inFile = index.mentionsIn(file);
    for (const Mention& local : own) {
      if (local.file != file || !local.has(UseRole::Declares))
        continue;
      std::optional<Span> innermost;
      for (const Mention& around : inFile)
        if (!around.symbol().isLocal && around.use->extent.contains(local.use->span) &&
            around.symbol().kind != EntityKind::Module && (!innermost || innermost->contains(around.use->extent)))
          innermost = around.use->extent;
      // A jump may come before its label.
      if (innermost)
        regions.push_back(
            {file,
             {local.symbol().kind == EntityKind::Label ? innermost->begin : local.use->span.begin, innermost->end}});
    }
  }
}

} // namespace gpuls::indexing
