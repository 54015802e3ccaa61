#include "analysis/hip/parse/directive_recorder.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Token.h>
#include <llvm/Support/Path.h>

namespace gpuls::hip {
namespace {

using clang::SourceLocation;
using clang::SourceRange;

class ConditionalRecorder : public clang::PPCallbacks {
public:
  ConditionalRecorder(ParseLog& log, const Places& places) : log_(log), places_(places) {}

  void If(SourceLocation at, SourceRange /*condition*/, ConditionValueKind value) override {
    open(at, value == CVK_True);
  }
  void Ifdef(SourceLocation at, const clang::Token& /*name*/, const clang::MacroDefinition& macro) override {
    open(at, static_cast<bool>(macro));
  }
  void Ifndef(SourceLocation at, const clang::Token& /*name*/, const clang::MacroDefinition& macro) override {
    open(at, !macro);
  }
  void Elif(SourceLocation at, SourceRange /*condition*/, ConditionValueKind value, SourceLocation head) override {
    if (ConditionalChain* chain = endBranch(head, at))
      addBranch(*chain, at, value == CVK_True);
  }
  void Else(SourceLocation at, SourceLocation head) override {
    if (ConditionalChain* chain = endBranch(head, at))
      addBranch(*chain, at, llvm::none_of(chain->branches, std::mem_fn(&ConditionalChain::Branch::taken)));
  }
  void Endif(SourceLocation at, SourceLocation head) override {
    ConditionalChain* chain = endBranch(head, at);
    if (!chain)
      return;
    if (pastMissingHeader_.contains(head))
      log_.conditionalsPastMissingHeader.push_back(*chain);
    if (llvm::any_of(chain->branches, [](const auto& branch) { return testsLegacyMacro(branch.directiveText); }))
      log_.conditionals.push_back(std::move(*chain));
    open_.erase(head);
  }

private:
  void open(SourceLocation at, bool taken) {
    if (!places_.isUsers(at))
      return;
    addBranch(open_[at], at, taken);
    if (log_.lacksHeader())
      pastMissingHeader_.insert(at);
  }

  void addBranch(ConditionalChain& chain, SourceLocation at, bool taken) const {
    const llvm::StringRef text = places_.fileText(at);
    Location directive = places_.of(SourceRange(at));
    size_t end = text.find('\n', directive.span.begin);
    while (end != llvm::StringRef::npos && text.take_front(end).rtrim().ends_with("\\"))
      end = text.find('\n', end + 1);
    const llvm::StringRef line = text.slice(directive.span.begin, end).split("//").first.split("/*").first.rtrim();
    directive.span.end = directive.span.begin + line.size();
    chain.branches.push_back({.directive = directive, .directiveText = line.str(), .taken = taken});
  }

  ConditionalChain* endBranch(SourceLocation head, SourceLocation next) {
    const auto found = open_.find(head);
    if (found == open_.end())
      return nullptr;
    ConditionalChain::Branch& last = found->second.branches.back();
    const llvm::StringRef body =
        places_.fileText(next).slice(last.directive.span.end, places_.of(SourceRange(next)).span.begin);
    last.body = body.rsplit('#').first;
    return &found->second;
  }

  ParseLog& log_;
  Places places_;
  llvm::DenseMap<SourceLocation, ConditionalChain> open_;
  llvm::DenseSet<SourceLocation> pastMissingHeader_;
};

class NameRecorder : public clang::PPCallbacks {
public:
  NameRecorder(ParseLog& log, const Places& places) : log_(log), sources_(places.sources()), places_(places) {}

  void InclusionDirective(SourceLocation at, const clang::Token& /*keyword*/, llvm::StringRef name, bool /*angled*/,
                          clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef /*file*/,
                          llvm::StringRef /*folder*/, llvm::StringRef /*relative*/, const clang::Module* /*module*/,
                          bool /*imported*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (!sources_.isInSystemHeader(at))
      log_.includedNames.insert(llvm::sys::path::filename(name).str());
  }
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    add(name, directive->getMacroInfo());
  }
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& macro,
                      const clang::MacroDirective* /*directive*/) override {
    add(name, macro.getMacroInfo());
  }
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    add(name, macro.getMacroInfo());
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition& macro, SourceRange /*range*/) override {
    add(name, macro.getMacroInfo());
  }
  void Ifdef(SourceLocation /*at*/, const clang::Token& name, const clang::MacroDefinition& macro) override {
    add(name, macro.getMacroInfo());
  }
  void Ifndef(SourceLocation /*at*/, const clang::Token& name, const clang::MacroDefinition& macro) override {
    add(name, macro.getMacroInfo());
  }

private:
  void add(const clang::Token& name, const clang::MacroInfo* macro) {
    const SourceLocation written = sources_.getSpellingLoc(name.getLocation());
    if (macro && !macro->isBuiltinMacro() && places_.isUsers(written))
      log_.macros.insert({places_.of(SourceRange(written)), places_.of(SourceRange(macro->getDefinitionLoc())),
                          name.getIdentifierInfo()->getName().str(),
                          sources_.isInSystemHeader(macro->getDefinitionLoc())});
  }

  ParseLog& log_;
  const clang::SourceManager& sources_;
  Places places_;
};

} // namespace

std::unique_ptr<clang::PPCallbacks> recordDirectives(ParseLog& log, const Places& places) {
  return std::make_unique<clang::PPChainedCallbacks>(std::make_unique<ConditionalRecorder>(log, places),
                                                     std::make_unique<NameRecorder>(log, places));
}

} // namespace gpuls::hip
