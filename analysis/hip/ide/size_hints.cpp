#include "analysis/hip/ide/size_hints.h"

#include "analysis/base/byte_sizes.h"
#include "analysis/base/wording.h"
#include "analysis/gpu/kernel.h"
#include "analysis/hip/facts/pointer_origins.h"
#include "analysis/hip/facts/unknowns.h"
#include "analysis/hip/ide/occurrences.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CheckedArithmetic.h>

namespace gpuls::hip {
namespace {

using Count = std::optional<int64_t>;

Count times(Count left, Count right) { return left && right ? llvm::checkedMul(*left, *right) : std::nullopt; }

/// With the values of `hipMemcpyKind`.
enum Direction : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Unstated };
constexpr std::array<llvm::StringRef, Unstated + 1> directionNames{"host → host", "host → device", "device → host",
                                                                   "device → device", ""};

/// A function that copies, and where its arguments are.
struct Copier {
  llvm::StringRef name;
  unsigned bytes = 2;
  std::optional<unsigned> rows;
  std::optional<unsigned> kind;
  Direction direction = Unstated;
};

constexpr Copier copiers[] = {{.name = "hipMemcpy", .kind = 3},
                              {.name = "hipMemcpyWithStream", .kind = 3},
                              {.name = "hipMemcpyToSymbol", .kind = 4},
                              {.name = "hipMemcpyFromSymbol", .kind = 4},
                              {.name = "hipMemcpy2D", .bytes = 4, .rows = 5, .kind = 6},
                              {.name = "hipMemcpyHtoD", .direction = HostToDevice},
                              {.name = "hipMemcpyDtoH", .direction = DeviceToHost},
                              {.name = "hipMemcpyDtoD", .direction = DeviceToDevice},
                              {.name = "hipMemcpyPeer", .bytes = 4, .direction = DeviceToDevice}};

const Copier* copierOf(const CallExpr& call) {
  llvm::StringRef name = libraryCallee(&call);
  name.consume_back("Async");
  const Copier* found = llvm::find_if(copiers, [&](const Copier& each) { return each.name == name; });
  return found != std::end(copiers) && found->kind.value_or(found->bytes) < call.getNumArgs() ? found : nullptr;
}

/// Tells the direction of a copy from where its pointers were allocated.
class DirectionWalk : public OriginWalk {
public:
  DirectionWalk(Program& program, const Body& body, const CallExpr& copy)
      : OriginWalk(program, body, /*registersMemory=*/false), copy_(copy) {}

  Direction direction = Unstated;

private:
  void check(const Stmt& node) override {
    if (&node != &copy_)
      return;
    const std::optional<bool> to = isOnDevice(copy_.getArg(0));
    const std::optional<bool> from = isOnDevice(copy_.getArg(1));
    if (to && from)
      direction = *from ? (*to ? DeviceToDevice : DeviceToHost) : (*to ? HostToDevice : HostToHost);
  }

  std::optional<bool> isOnDevice(const Expr* pointer) {
    const std::optional<Origin> origin = originOf(pointer);
    if (!origin || origin->kind == Origin::Kind::Managed || origin->kind == Origin::Kind::DeviceVariable)
      return std::nullopt;
    return origin->kind == Origin::Kind::Device;
  }

  const CallExpr& copy_;
};

class SizeHinter {
public:
  SizeHinter(const Tree& tree, FileId file) : program_(tree), unknowns_(program_), file_(file) {}

  std::vector<InlayHint> run() {
    for (const FunctionDecl* function : program_.functions())
      if (program_.places.of(function->getLocation()).file == file_)
        addHintsOf(program_.bodyOf(*function));
    std::vector<InlayHint> hints;
    for (auto& [offset, parts] : parts_)
      if (std::erase(parts, ""); !parts.empty())
        hints.push_back({offset, llvm::join(parts, ", ")});
    return hints;
  }

private:
  void addHintsOf(const Body& body) {
    for (const CallExpr* call : body.all<CallExpr>())
      if (const auto* launch = dyn_cast<CUDAKernelCallExpr>(call))
        addLaunch(*launch);
      else if (const Copier* copier = copierOf(*call))
        addCopy(*call, *copier, body);
  }

  bool isKnown(const Expr* value) const {
    return !unknowns_.mayMisleadAboutValue(program_.places.of(value->getSourceRange()));
  }
  Count valueOf(const Expr* value) { return isKnown(value) ? program_.values.constant(value) : std::nullopt; }
  Count countOf(const Expr* shape) {
    return isKnown(shape) ? gpu::Shape{program_.values.extents(shape)}.count() : std::nullopt;
  }

  Direction directionOf(const CallExpr& call, const Copier& copier, const Body& body) {
    if (!copier.kind)
      return copier.direction;
    const Count kind = valueOf(call.getArg(*copier.kind));
    if (kind >= 0 && kind < Unstated)
      return static_cast<Direction>(*kind);
    if (copier.rows || !unknowns_.whyUnknown(body.function).empty())
      return Unstated;
    DirectionWalk walk(program_, body, call);
    walk.run();
    return walk.direction;
  }

  void addCopy(const CallExpr& call, const Copier& copier, const Body& body) {
    const Count bytes = times(valueOf(call.getArg(copier.bytes)), copier.rows ? valueOf(call.getArg(*copier.rows)) : 1);
    addAfter(writtenPlace(call, program_.places),
             {directionNames[directionOf(call, copier, body)].str(), bytes >= 0 ? bytesInWords(*bytes) : ""});
  }

  void addLaunch(const CUDAKernelCallExpr& launch) {
    const CallExpr* configuration = launch.getConfig();
    if (!configuration || configuration->getNumArgs() < 2)
      return;
    const Count blocks = countOf(configuration->getArg(0));
    const Count threads = countOf(configuration->getArg(1));
    const Count all = times(blocks, threads);
    const Location chevrons = program_.places.editable(SourceRange(configuration->getRParenLoc()));
    addAfter(chevrons.valid() ? chevrons : writtenPlace(*configuration->getArg(1), program_.places),
             {all       ? counted(*all, "thread") + " in " + counted(*blocks, "block")
              : threads ? counted(*threads, "thread") + " per block"
              : blocks  ? counted(*blocks, "block")
                        : ""});
  }

  void addAfter(Location place, const std::vector<std::string>& parts) {
    if (place.file != file_)
      return;
    for (auto [agreed, part] : llvm::zip(parts_.try_emplace(place.span.end, parts).first->second, parts))
      if (agreed != part)
        agreed.clear();
  }

  Program program_;
  Unknowns unknowns_;
  FileId file_;
  std::map<uint32_t, std::vector<std::string>> parts_;
};

} // namespace

std::vector<InlayHint> sizeHints(const Tree& tree, FileId file) { return SizeHinter(tree, file).run(); }

} // namespace gpuls::hip
