#include "analysis/backend/result_cache.h"
#include "analysis/backend/scratch_folder.h"

#include <catch2/catch.hpp>

#include <filesystem>

namespace gpuls::backend {
namespace {

TEST_CASE("a result that the disk has no room for is dropped, and the cache goes on") {
  const ScratchFolder folder;
  const std::string entry = folder.path("llvmcache-key");
  std::filesystem::create_symlink("/dev/full", entry);
  ResultCache cache(folder.path());
  cache.store("key", "lost");
  std::filesystem::remove(entry);
  CHECK_FALSE(cache.find("key"));
  cache.store("key", "kept");
  CHECK(cache.find("key") == "kept");
  CHECK(std::filesystem::is_regular_file(entry));
}

} // namespace
} // namespace gpuls::backend
