#include "analysis/hip/index/unit_indexer.h"

#include "analysis/hip/index/use_finder.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/Support/Regex.h>

namespace gpuls::hip {
namespace {

using namespace clang;
using backend::IndexedFile;

/// Each keeps two preambles of 10 MB or more on disk.
constexpr size_t maxSetsOfViews = 4;

/// Notes each name that a macro turns into a string by itself, as a key of an input file may be made.
class QuoteRecorder : public PPCallbacks {
public:
  QuoteRecorder(const Places& places, std::vector<Location>& quoted) : places_(places), quoted_(quoted) {}

  void MacroExpands(const Token& name, const MacroDefinition& definition, SourceRange /*range*/,
                    const MacroArgs* arguments) override {
    if (!arguments || !places_.isUsers(name.getLocation()))
      return;
    const MacroInfo& macro = *definition.getMacroInfo();
    for (const auto [before, token] :
         llvm::zip(macro.tokens(), llvm::drop_begin(macro.tokens(), !macro.tokens_empty()))) {
      const int parameter = before.is(tok::hash) ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
      const Token* argument = parameter < 0 ? nullptr : arguments->getUnexpArgument(parameter);
      if (argument && argument->is(tok::identifier) && MacroArgs::getArgLength(argument) == 1 && !wordsError(name))
        quoted_.push_back(places_.of(SourceRange(places_.sources().getSpellingLoc(argument->getLocation()))));
    }
  }

private:
  /// By the name of the macro, or of one that it is used in.
  bool wordsError(const Token& name) const {
    static const llvm::Regex checking("assert|check|chk|err|verify|expect|require|ensure|call|try|safe|unused",
                                      llvm::Regex::IgnoreCase);
    const SourceManager& sources = places_.sources();
    for (SourceLocation at = name.getLocation();; at = sources.getImmediateExpansionRange(at).getBegin()) {
      const llvm::StringRef word(sources.getCharacterData(at),
                                 Lexer::MeasureTokenLength(sources.getSpellingLoc(at), sources, language_));
      if (checking.match(word))
        return true;
      if (!at.isMacroID())
        return false;
    }
  }

  Places places_;
  LangOptions language_;
  std::vector<Location>& quoted_;
};

/// The host's pass, and that of the first AMD target.
std::vector<Pass> passesFor(const backend::HipRequest& request) {
  const gpu::Target* target = &gpu::standInTarget();
  for (const std::string& name : llvm::reverse(request.targets))
    if (const gpu::Target& named = gpu::targetNamed(name); named.isKnown() && !named.isNvidia())
      target = request.wave64 ? &gpu::withWave64(named) : &named;
  if (request.dialect == backend::HipDialect::PlainCxx)
    return {{target, false}};
  return {{target, false}, {target, true}};
}

/// Joins what the passes find.
class UnitBuilder {
public:
  UnitBuilder(FileStore& files, FileId main) : identities_(files), main_(main) { files_[main]; }

  void add(const Tree& tree, llvm::ArrayRef<Location> quoted) {
    addFiles(tree);
    UseRecorder recorder(tree, identities_, table_);
    findUses(tree, recorder);
    for (const Location name : quoted)
      if (files_.contains(name.file))
        files_[name.file].quotedNames.insert(name.span.begin);
    for (const ClangMessage& message : tree.log.messages) {
      if (message.kind == ClangMessage::Kind::MissingHeader)
        missingHeaders_.insert(message.subject);
      if (!message.isError())
        continue;
      const Location place = message.diagnostic.location;
      const bool isPlaced = files_.contains(place.file);
      files_[isPlaced ? place.file : main_].errors.push_back(
          {isPlaced ? place.span.begin : 0, message.diagnostic.message});
    }
  }

  backend::IndexedUnit finish() && {
    backend::IndexedUnit unit{.missingHeaders = std::move(missingHeaders_)};
    for (auto& [id, file] : files_) {
      file.path = identities_.realPathOf(id);
      file.shards = table_.shardsOf(id);
      unit.files.insert(id == main_ ? unit.files.begin() : unit.files.end(), std::move(file));
    }
    for (const std::string& header : libraryHeaders_)
      unit.libraryHeaders += header + "\n";
    return unit;
  }

private:
  void addFiles(const Tree& tree) {
    const Places places = tree.places();
    const SourceManager& sources = places.sources();
    for (unsigned number = 1; number < sources.local_sloc_entry_size(); ++number) {
      const SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(number);
      if (!entry.isFile() || !entry.getFile().getContentCache().OrigEntry)
        continue;
      const SourceLocation start = SourceLocation::getFromRawEncoding(entry.getOffset());
      if (!places.isUsers(start))
        libraryHeaders_.insert(entry.getFile().getName().str());
      else if (const FileId file = places.of(CharSourceRange::getCharRange(start, start)).file; file != FileId::None)
        files_[file].digest = backend::digestOf(places.fileText(start));
    }
    const auto addLibraryHeader = [&](const serialization::InputFile& input, bool isSystem) {
      if (isSystem && input.getFile())
        libraryHeaders_.insert(input.getFile()->getName().str());
    };
    if (const auto reader = tree.compiler().getASTReader())
      for (serialization::ModuleFile& preamble : reader->getModuleManager())
        reader->visitInputFiles(preamble, /*IncludeSystem=*/true, /*Complain=*/false, addLibraryHeader);
  }

  SymbolIdentities identities_;
  UseTable table_;
  FileId main_;
  std::map<FileId, IndexedFile> files_;
  std::set<std::string> libraryHeaders_;
  std::set<std::string> missingHeaders_;
};

} // namespace

UnitIndexer::Views& UnitIndexer::viewsFor(const backend::IndexQuery& query) {
  // The forced includes are the compiler's, which the project's include folders do not change.
  backend::IndexQuery common = query;
  common.request.path = common.request.focus = "";
  common.request.overlays.clear();
  std::erase_if(common.request.options, [](llvm::StringRef option) { return option.starts_with("-I"); });
  const std::string key = backend::encode(common);
  if (const auto known = std::ranges::find(views_, key, &Views::key); known != views_.end())
    views_.splice(views_.begin(), views_, known);
  else
    views_.push_front({key});
  if (views_.size() > maxSetsOfViews)
    views_.pop_back();
  return views_.front();
}

backend::IndexedUnit UnitIndexer::read(backend::IndexQuery query, const Cancellation& cancellation) {
  backend::HipRequest& request = query.request;
  // Clang would take a misspelt name for a use of the nearest one.
  llvm::append_values(request.options, "-w", "-fno-spell-checking");
  request.keep = false;
  Views& views = viewsFor(query);
  // A preamble pays from the second file on. A forced include of the user's must be read with each file.
  request.keep = !views.byPass.empty() && request.dialect != backend::HipDialect::PlainCxx &&
                 llvm::none_of(request.options, [](llvm::StringRef option) {
                   return option.starts_with("-include") || option.starts_with("-imacros");
                 });
  UnitBuilder unit(files_, files_.idOf(request.path));
  for (const Pass pass : passesFor(request)) {
    if (cancellation.cancelled())
      return {};
    std::vector<Location> quoted;
    const auto recordQuotes = [&](CompilerInstance& compiler) {
      const Places places(compiler.getSourceManager(), compiler.getLangOpts(), files_);
      compiler.getPreprocessor().addPPCallbacks(std::make_unique<QuoteRecorder>(places, quoted));
    };
    View& view = views.byPass.try_emplace(pass, pass, files_).first->second;
    const std::unique_ptr<Tree> tree = view.readOneOfMany(request, !query.isThorough, recordQuotes);
    unit.add(*tree, quoted);
  }
  return std::move(unit).finish();
}

} // namespace gpuls::hip
