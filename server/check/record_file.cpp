#include "server/check/record_file.h"

#include "server/engine/file_writing.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>

#include <nlohmann/json.hpp>

namespace gpuls {
namespace {

constexpr int version = 1;

template <typename... Arguments>
llvm::Error failure(const char* format, const Arguments&... arguments) {
  return llvm::createStringError(llvm::formatv(format, arguments...).str());
}

} // namespace

llvm::Error RecordFile::read(const std::string& path, llvm::function_ref<void(const nlohmann::json&)> take) const {
  const auto text = llvm::MemoryBuffer::getFile(path);
  if (!text)
    return failure("cannot read the {0} '{1}': {2}", noun, path, text.getError().message());
  try {
    const auto json = nlohmann::json::parse((*text)->getBuffer());
    if (json.at(versionKey) != version)
      return failure("the {0} '{1}' is of another version of gpuls", noun, path);
    llvm::for_each(json.at(listKey).get_ref<const nlohmann::json::array_t&>(), take);
  } catch (const nlohmann::json::exception& error) {
    return failure("'{0}' is not a {1} that {2} wrote: {3}", path, noun, option,
                   llvm::StringRef(error.what()).split("] ").second);
  }
  return llvm::Error::success();
}

llvm::Error RecordFile::write(const std::string& path, llvm::ArrayRef<std::string> records) const {
  const auto old = llvm::MemoryBuffer::getFile(path);
  const llvm::StringRef oldText = old ? (*old)->getBuffer() : "";
  if (!oldText.trim().empty() && !oldText.contains(versionKey))
    return failure("'{0}' is not a {1}, so it was left as it is", path, noun);
  std::string text = llvm::formatv(R"({{"{0}": {1}, "{2}": [)", versionKey, version, listKey);
  for (const std::string& record : records)
    text += (&record == records.data() ? "\n  " : ",\n  ") + record;
  if (llvm::Error error = replaceFile(path, oldText, text + "\n]}\n"))
    return failure("cannot write the {0} '{1}': {2}", noun, path, llvm::toString(std::move(error)));
  return llvm::Error::success();
}

} // namespace gpuls
