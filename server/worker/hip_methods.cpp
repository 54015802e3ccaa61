#include "analysis/hip/ide/symbols.h"
#include "analysis/hip/repair/repairs.h"
#include "server/worker/hip_documents.h"
#include "server/worker/method.h"

namespace gpuls::worker {
namespace {

std::string read(llvm::StringRef payload, const Cancellation& cancellation) {
  const backend::HipRequest request = backend::decodeHipRequest(payload);
  HipDocuments& documents = HipDocuments::instance();
  const auto document = documents.of(request);
  return backend::encode(document->read(request, cancellation), documents.files());
}

std::string readTrial(llvm::StringRef payload, const Cancellation& /*cancellation*/) {
  const backend::HipRequest request = backend::decodeHipRequest(payload);
  HipDocuments& documents = HipDocuments::instance();
  return backend::encode(documents.of(request)->readTrial(request), documents.files());
}

std::string findRepairs(llvm::StringRef payload, const Cancellation& /*cancellation*/) {
  HipDocuments& documents = HipDocuments::instance();
  const backend::HipRepairQuery query = backend::decodeHipRepairQuery(payload, documents.files());
  std::vector<Fix> fixes;
  documents.of(query.request)->withTrialTree(query.request, [&](const hip::Tree& tree) {
    fixes = hip::findRepairs(tree, query);
  });
  return backend::encode(fixes, documents.files());
}

std::string findSymbol(llvm::StringRef payload, const Cancellation& /*cancellation*/) {
  HipDocuments& documents = HipDocuments::instance();
  const backend::HipSymbolQuery query = backend::decodeHipSymbolQuery(payload, documents.files());
  const auto document = documents.of(query.request);
  return backend::encode(hip::findSymbol(document->trees(query.request), query, documents.files()), documents.files());
}

std::string forget(llvm::StringRef path, const Cancellation& /*cancellation*/) {
  HipDocuments::instance().forget(path.str());
  return {};
}

const Method readMethod("hip/read", read);
const Method trialMethod("hip/trial", readTrial);
const Method repairsMethod("hip/repairs", findRepairs);
const Method symbolMethod("hip/symbol", findSymbol);
const Method forgetMethod("hip/forget", forget);

} // namespace
} // namespace gpuls::worker
