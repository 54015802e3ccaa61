#pragma once

#include "analysis/backend/hip_messages.h"
#include "analysis/base/editor_answers.h"

// What gpuls-worker finds for the index of HIP and C++ files. The index keeps it on disk in the same form.
namespace gpuls::backend {

/// An entity. A template's instantiations and specialisations are the template.
struct IndexedSymbol {
  /// The same in each translation unit that first meets the entity in the same file.
  uint64_t id = 0;
  /// Equal for the declarations that the linker takes for one, wherever they are. Zero if there can be no others.
  uint64_t linkName = 0;
  /// Equal for host and device overloads, and for the members of one name in a template's specialisations.
  uint64_t family = 0;
  std::string name;
  /// The namespaces and classes around it, as in `mesh::Cell`.
  std::string scope;
  EntityKind kind = EntityKind::Variable;
  /// It belongs to one function or template head.
  bool isLocal = false;
  bool isMember = false;
  bool isConstructor = false;
  bool isPureVirtual = false;
  bool hasCLinkage = false;
  /// A system header or the compiler chooses its name.
  bool isLibrary = false;
  /// Where a system header declares it.
  std::string libraryPath;
  Span librarySpan;
};

enum class UseRole : uint8_t {
  /// The symbol's name is written here. Other uses stand at an operator, a constructed variable or a macro's name.
  Spelled = 1U << 0U,
  Refers = 1U << 1U,
  Declares = 1U << 2U,
  Defines = 1U << 3U,
  Calls = 1U << 4U,
  /// The container derives from the symbol.
  Inherited = 1U << 5U,
  /// The container overrides the symbol.
  Overridden = 1U << 6U,
  /// A macro makes the name, from pieces or from text that is in no file of the user's.
  Pasted = 1U << 7U,
};

struct IndexedUse {
  static constexpr uint32_t noContainer = UINT32_MAX;

  Span span;
  /// All of a declaration's text.
  Span extent;
  /// These count in the shard's symbols. The container is the nearest declaration around it that is not local.
  uint32_t symbol = 0;
  uint32_t container = noContainer;
  uint32_t roles = 0;

  bool has(UseRole role) const { return (roles & static_cast<uint32_t>(role)) != 0; }
};

/// Uses in one file. Units that read a header alike give the same bytes for it, and so share one copy.
struct IndexShard {
  std::vector<IndexedSymbol> symbols;
  std::vector<IndexedUse> uses;
};

struct IndexedError {
  uint32_t offset = 0;
  std::string message;
};

/// A file of the user's, as one translation unit has read it.
struct IndexedFile {
  /// With links followed.
  std::string path;
  uint64_t digest = 0;
  /// Each is an encoded `IndexShard`; on disk, the key of one.
  std::vector<std::string> shards;
  std::vector<IndexedError> errors;
  /// The offsets of the names that a macro turns into a string, other than for an error message.
  std::set<uint32_t> quotedNames;
};

/// A translation unit, as the host's pass and a device's have read it.
struct IndexedUnit {
  /// The main file is the first.
  std::vector<IndexedFile> files;
  /// The paths of the system headers, each with a line end after it.
  std::string libraryHeaders;
  std::set<std::string> missingHeaders;
};

struct IndexQuery {
  HipRequest request;
  /// Also reads the bodies of library functions, which may use the user's names or instantiate the user's templates.
  bool isThorough = false;
};

/// Stands for a file's text.
uint64_t digestOf(llvm::StringRef text);

std::string encode(const IndexQuery& query);
IndexQuery decodeIndexQuery(llvm::StringRef bytes);
std::string encode(const IndexShard& shard);
IndexShard decodeIndexShard(llvm::StringRef bytes);
std::string encode(const IndexedUnit& unit);
IndexedUnit decodeIndexedUnit(llvm::StringRef bytes);

} // namespace gpuls::backend
