#include "analysis/fortran/flow/pending_writes.h"

#include "analysis/fortran/flow/gpu_model.h"
#include "analysis/fortran/flow/uses.h"
#include "analysis/fortran/flow/value_memory.h"
#include "analysis/fortran/sema/intrinsics.h"
#include "analysis/fortran/syntax/queries.h"

namespace gpuls::fortran {
namespace {

using Kind = StatementKind;

/// The branches that all paths of some set have taken, each as the ends of its edge.
using Conditions = std::set<std::pair<flow::Node, flow::Node>>;

bool keepCommon(Conditions& conditions, const Conditions& other) {
  return std::erase_if(conditions, [&](const auto& condition) { return !other.contains(condition); }) > 0;
}

bool isRuntimeName(const Value& value) { return value.name && value.name.str().starts_with("cuda"); }

bool isManaged(const Value& value) { return value.isVariable() && trustedMemory(value) == Memory::Managed; }

bool isWhole(const Value& designator) {
  for (const Value* part = &designator; part != &designator.root(); part = part->operands.front())
    if (!llvm::all_of(part->operands.drop_front(), [](const Value* subscript) { return isFullRange(*subscript); }))
      return false;
  return true;
}

bool callMayWait(const Value& value) {
  const Call& call = *value.call;
  if (isInquiry(call))
    return false;
  if (!call.intrinsic)
    return !call.named || !call.named->isBuiltin() ||
           !isOneOf(value.name, {"cudagetlasterror", "cudapeekatlasterror", "cudageterrorstring", "cudaeventrecord"});
  // `cudafor` has its own reductions, and a subroutine may move the data or wait for a time.
  const bool takesGpuData = llvm::any_of(value.operands, [](const Value* operand) {
    return operand->unwrapped().rank != 0 && !isHostOnly(operand->unwrapped().memory);
  });
  return value.name == "sleep" ||
         (takesGpuData && (call.overloaded || call.intrinsic->result == Intrinsic::Result::Subroutine));
}

class PendingWrites {
public:
  struct Write {
    const Action* launch = nullptr;
    const Value* data = nullptr;
    /// What it takes to come to the launch, and to come from there to here with the write still pending.
    Conditions toLaunch;
    Conditions since;
    /// It is pending only from an earlier trip of a loop.
    bool isFromEarlierTrip = false;
  };

  struct State {
    /// What it takes to come here at all.
    Conditions toHere;
    /// By the launch's node and the argument's place.
    std::map<std::pair<flow::Node, uint32_t>, Write> writes;

    bool join(const State& other) {
      bool changed = keepCommon(toHere, other.toHere);
      for (const auto& [key, write] : other.writes) {
        const auto [own, isNew] = writes.try_emplace(key, write);
        changed |= isNew;
        changed |= keepCommon(own->second.toLaunch, write.toLaunch);
        changed |= keepCommon(own->second.since, write.since);
        changed |= !write.isFromEarlierTrip && std::exchange(own->second.isFromEarlierTrip, false);
      }
      return changed;
    }
    size_t size() const {
      size_t conditions = toHere.size();
      for (const Write& write : llvm::make_second_range(writes))
        conditions += 1 + write.toLaunch.size() + write.since.size();
      return conditions * wordsPerCondition;
    }
    static constexpr size_t wordsPerCondition = 5;
  };

  PendingWrites(const BodyGraph& code, const ParsedFile& file, FileFlow& flow)
      : code_(code), file_(file), flow_(flow), order_(code.graph()) {
    for (const flow::Node node : order_.nodes())
      if (const Action* action = code.actionAt(node);
          action && action->kind == Kind::Assignment && !isBroken(*action) && isRuntimeName(*action->operands[1]))
        statuses_.insert(action->operands[0]->symbol);
  }

  void transfer(flow::Node node, State& state) {
    const Action* action = code_.evaluatedAt(node);
    if (!action)
      return;
    // The fix for a read waits, so one finding is enough.
    if (!state.writes.empty() && (mayWait(*action) || earlyReadAt(node, state)))
      state.writes.clear();
    if (isLaunch(*action))
      addWrites(node, *action, state);
  }

  void follow(const flow::Edge& edge, State& state) const {
    const Action* test = code_.actionAt(edge.from);
    const bool isBranch = code_.graph().isBranch(edge.from) && test;
    if (isBranch && !isDoLoop(test->kind)) {
      // A SELECT with no default is likely to have a case for each value that occurs.
      if (edge.kind == flow::Edge::Kind::False && test->kind == Kind::SelectCase && code_.actionAt(edge.to) &&
          code_.actionAt(edge.to)->kind == Kind::End)
        state.writes.clear();
      state.toHere.emplace(edge.from, edge.to);
      for (Write& write : llvm::make_second_range(state.writes))
        write.since.emplace(edge.from, edge.to);
    }
    // A loop that waits is taken to run, and a branch inside one to go the other way on some trip.
    if (isBranch && isDoLoop(test->kind) && !code_.repeatsAt(edge.from) && edge.kind == flow::Edge::Kind::False)
      state.writes.clear();
    if (code_.repeatsAt(edge.from) || order_.goesBack(edge))
      std::erase_if(state.writes, [&](const auto& entry) {
        return llvm::any_of(entry.second.since,
                            [&](const auto& condition) { return !state.toHere.contains(condition); });
      });
    if (!order_.goesBack(edge))
      return;
    // A launch under a condition may be that of the last trip.
    std::erase_if(state.writes,
                  [&](const auto& entry) { return !std::ranges::includes(state.toHere, entry.second.toLaunch); });
    for (Write& write : llvm::make_second_range(state.writes))
      write.isFromEarlierTrip = true;
  }

  std::optional<EarlyRead> earlyReadAt(flow::Node node, const State& state) const {
    const Action* action = code_.evaluatedAt(node);
    if (!action || state.writes.empty() || mayWait(*action))
      return std::nullopt;
    std::optional<EarlyRead> found;
    for (const Value* operand : operandsRead(*action))
      forEachVariable(*operand, Arguments::OfIntrinsics, [&](const Value& read) {
        for (const Write& write : llvm::make_second_range(state.writes))
          if (!found && overlaps(write, *action, read) && isCredible(write, state.toHere))
            found = {action, &read, write.launch};
      });
    return found;
  }

private:
  /// Not the condition of a DO WHILE, which may be meant to poll.
  static ValueList operandsRead(const Action& action) {
    switch (action.kind) {
    case Kind::Assignment:
    case Kind::Do: return action.operands.drop_front(action.operands.empty() ? 0 : 1);
    case Kind::Print:
    case Kind::Write:
    case Kind::If:
    case Kind::IfThen:
    case Kind::ElseIf:
    case Kind::SelectCase: return action.operands;
    default: return {};
    }
  }

  /// The launch and the read are each taken to be reachable. Beyond what one of them needs, two conditions may exclude
  /// each other.
  bool isCredible(const Write& write, const Conditions& toRead) const {
    // A read under a condition may be that of the first trip.
    if (write.isFromEarlierTrip && !std::ranges::includes(write.toLaunch, toRead))
      return false;
    Conditions needed = llvm::set_difference(write.since, write.toLaunch);
    if (needed.empty() || (std::ranges::includes(toRead, needed) && std::ranges::includes(toRead, write.toLaunch)))
      return true;
    return needed.size() == 1 && std::ranges::includes(toRead, write.toLaunch) &&
           isFree(needed.begin()->first, write.toLaunch);
  }

  /// Whether a test can go either way after a launch that worked: it asks neither for a status, nor what was asked
  /// before.
  bool isFree(flow::Node test, const Conditions& earlier) const {
    const auto names = [&](flow::Node node, llvm::function_ref<bool(const Value&)> wanted) {
      return llvm::any_of(code_.actionAt(node)->operands,
                          [&](const Value* operand) { return contains(*operand, wanted); });
    };
    return !names(test, [&](const Value& part) {
      const auto wasAsked = [&](const auto& condition) {
        return names(condition.first, [&](const Value& other) { return other.symbol == part.symbol; });
      };
      return isRuntimeName(part) ||
             (part.symbol && (statuses_.contains(part.symbol) || llvm::any_of(earlier, wasAsked)));
    });
  }

  /// Two parts of an array may well be different ones.
  bool overlaps(const Write& write, const Action& action, const Value& read) const {
    const auto textOf = [&](const Action& statement, const Value& value) {
      return file_.source->statements[statement.index].text.slice(value.span.begin, value.span.end);
    };
    const auto namesNoVariable = [](const Value& part) {
      return llvm::none_of(part.operands.drop_front(), [](const Value* subscript) {
        return contains(*subscript, [](const Value& each) { return each.isVariable(); });
      });
    };
    return pathOf(*write.data) == pathOf(read) && !read.lastSymbol()->has(Attribute::Volatile) &&
           (isWhole(*write.data) || isWhole(read) ||
            (read.kind == ValueKind::Part && namesNoVariable(read) &&
             textOf(*write.launch, *write.data).equals_insensitive(textOf(action, read))));
  }

  /// Or change what the names of the pending data stand for.
  bool mayWait(const Action& action) const {
    const bool followsDirective = action.index > 0 && file_.statements[action.index - 1]->kind == Kind::Offload;
    if (isBroken(action) || action.offloaded || action.cufLoop || followsDirective ||
        llvm::is_contained(
            {Kind::CufKernel, Kind::Allocate, Kind::Deallocate, Kind::PointerAssignment, Kind::OtherAction, Kind::Read},
            action.kind))
      return true;
    const Value* launched = isLaunch(action) ? action.operands.front() : nullptr;
    const bool assigns = action.kind == Kind::Assignment;
    // An assignment to or from an array on the GPU is a copy, which waits.
    const bool copies = assigns && action.operands.front()->rank != 0;
    bool waits = assigns && (action.detail || !isHostOnly(action.operands.front()->memory));
    forEachValue(action, [&](const Value& value) {
      walk(value, [&](const Value& part) {
        waits |= part.kind == ValueKind::Unknown || (part.call && &part != launched && callMayWait(part));
        return true;
      });
      if (!launched)
        forEachVariable(value, Arguments::All, [&](const Value& use) {
          waits |= !isHostOnly(use.memory) && (use.memory != Memory::Managed || (copies && use.rank != 0));
        });
    });
    return waits;
  }

  void addWrites(flow::Node node, const Action& launch, State& state) {
    const Symbol* kernel = launchedKernel(launch);
    if (!kernel)
      return;
    const Call& call = *launch.operands.front()->call;
    for (const Argument& argument : call.arguments) {
      const Symbol* dummy = isManaged(*argument.actual) ? kernelDummyOf(call, *kernel, argument) : nullptr;
      const Summary* summary = dummy && !dummy->has(Attribute::Value) ? flow_.summaryOf(*kernel) : nullptr;
      if (summary && summary->assigns(*dummy))
        state.writes[{node, argument.actual->span.begin}] = {&launch, argument.actual, state.toHere};
    }
  }

  const BodyGraph& code_;
  const ParsedFile& file_;
  FileFlow& flow_;
  flow::Order order_;
  /// The variables that take a result of the CUDA runtime.
  llvm::DenseSet<const Symbol*> statuses_;
};

} // namespace

bool launchesOnManagedData(const Body& body) {
  return llvm::any_of(body.all, [](const Action* action) {
    return isLaunch(*action) && contains(*action->operands.front(), isManaged);
  });
}

std::vector<EarlyRead> findEarlyReads(const BodyGraph& code, const ParsedFile& file, FileFlow& flow) {
  std::vector<EarlyRead> reads;
  PendingWrites pending(code, file, flow);
  flow::Solution(code.graph(), pending).forEach([&](flow::Node node, const PendingWrites::State& state) {
    if (const std::optional<EarlyRead> read = pending.earlyReadAt(node, state))
      reads.push_back(*read);
  });
  return reads;
}

} // namespace gpuls::fortran
