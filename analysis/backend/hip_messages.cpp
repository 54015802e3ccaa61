#include "analysis/backend/hip_messages.h"

#include "analysis/backend/hip_editor_messages.h"
#include "analysis/backend/hip_verify_messages.h"
#include "analysis/backend/verify_messages.h"
#include "analysis/backend/wire.h"

namespace gpuls {
namespace {

/// nlohmann_json's converters take no context, so the store of the running conversion stands here.
thread_local FileStore* currentFiles = nullptr;

} // namespace

static void to_json(nlohmann::json& value, const Location& location) {
  if (location.valid())
    value = {currentFiles->pathOf(location.file), location.span.begin, location.span.end};
}

static void from_json(const nlohmann::json& value, Location& location) {
  if (!value.is_null())
    location = {currentFiles->idOf(value.at(0).get<std::string>()), {value.at(1), value.at(2)}};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextEdit, location, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fix, title, safety, edits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RelatedLocation, location, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, code, severity, location, message, targets, related, relatedIsPath,
                                   fixes, missingDefine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Completion, label, kind, detail, documentation, snippet, rank, furtherEdits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Completions, replaced, items, incomplete)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature::Parameter, span, documentation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, label, documentation, parameters, activeParameter)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SignatureHelp, signatures, active)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedItem, name, detail, kind, location, extent, children)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SemanticToken, span, kind, traits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InlayHint, offset, label, namesArgument)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fold, firstLine, lastLine, kind)

namespace gpu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, name, location, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Kernel, name, location, launchBound, launchBoundLocation, launchBoundVaries,
                                   launchBoundInsertion, launchBoundKeyword, sharedVariables, localArrays,
                                   dynamicShared)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, extents, location, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, location, grid, block, dynamicBytes, dynamicBytesLocation)

} // namespace gpu

namespace runs {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SitePlace, location, statement, variable, elementBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Subject, question, sites, launchPlaces, variableNames)

} // namespace runs

namespace backend {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipRequest, path, focus, focusHeaders, overlays, options, targets, rocmRoot,
                                   hipVersion, codeObjectVersion, cudaRoot, pageableAccess, unifiedMemory, keep,
                                   emitCode, hasCompileCommand, wave64, dialect)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UndefinedUse, symbol, name, isFunction, use, declaration, nearName, nearLocation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipKernel, source, launches, target, symbol, bitcode, sourceLines, status, reason,
                                   undefinedUses, subject)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CType, kind, bytes, pointers, isBool, spelling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CFunction::Parameter, name, location, type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CFunction, name, location, isDefinition, hasSignature, result, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CFunctions, all, isWhole)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipReading, diagnostics, kernels, missingHeaders, includedNames, cFunctions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipSymbolQuery, request, cursor, findsUses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipSymbol, name, location, isShared, hasCLinkage, isKernel, declaration, paragraphs,
                                   definitions, declarations, uses, writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipEditorQuery, request, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipSubject, bitcode, subject, isLaunched)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HipRepairQuery, request, symbol, kind, isWithinBlock, place, otherPlace, launchPlace,
                                   sizes)

namespace {

template <typename Message>
std::string encodeWith(FileStore& files, const Message& message) {
  currentFiles = &files;
  return toWire(message);
}

nlohmann::json decodeWith(FileStore& files, llvm::StringRef bytes) {
  currentFiles = &files;
  return fromWire(bytes);
}

} // namespace

std::string encode(const HipRequest& request) { return toWire(request); }
std::string encode(const HipReading& reading, FileStore& files) { return encodeWith(files, reading); }
std::string encode(const HipSymbolQuery& query, FileStore& files) { return encodeWith(files, query); }
std::string encode(const HipSymbol& symbol, FileStore& files) { return encodeWith(files, symbol); }
std::string encode(const HipEditorQuery& query) { return toWire(query); }
std::string encode(const HipSubject& subject, FileStore& files) { return encodeWith(files, subject); }
std::string encode(const HipRepairQuery& query, FileStore& files) { return encodeWith(files, query); }
std::string encode(const std::vector<Fix>& fixes, FileStore& files) { return encodeWith(files, fixes); }

HipRequest decodeHipRequest(llvm::StringRef bytes) { return fromWire(bytes); }
HipEditorQuery decodeHipEditorQuery(llvm::StringRef bytes) { return fromWire(bytes); }
HipReading decodeHipReading(llvm::StringRef bytes, FileStore& files) { return decodeWith(files, bytes); }
HipSymbolQuery decodeHipSymbolQuery(llvm::StringRef bytes, FileStore& files) { return decodeWith(files, bytes); }
HipSymbol decodeHipSymbol(llvm::StringRef bytes, FileStore& files) { return decodeWith(files, bytes); }
HipSubject decodeHipSubject(llvm::StringRef bytes, FileStore& files) { return decodeWith(files, bytes); }
HipRepairQuery decodeHipRepairQuery(llvm::StringRef bytes, FileStore& files) { return decodeWith(files, bytes); }
std::vector<Fix> decodeFixes(llvm::StringRef bytes, FileStore& files) { return decodeWith(files, bytes); }

template <typename Answer>
std::string HipQuestion<Answer>::encode(const Answer& answer, FileStore& files) {
  return encodeWith(files, answer);
}

template <typename Answer>
Answer HipQuestion<Answer>::decode(llvm::StringRef bytes, FileStore& files) {
  return decodeWith(files, bytes);
}

template struct HipQuestion<Completions>;
template struct HipQuestion<SignatureHelp>;
template struct HipQuestion<std::vector<Fold>>;
template struct HipQuestion<std::vector<NamedItem>>;
template struct HipQuestion<std::vector<SemanticToken>>;
template struct HipQuestion<std::vector<InlayHint>>;

} // namespace backend
} // namespace gpuls
