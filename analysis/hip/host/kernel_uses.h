#pragma once

#include "analysis/hip/facts/unknowns.h"
#include "analysis/hip/host/kernel_guards.h"

#include <map>

namespace gpuls::hip {

/// A way by which a kernel comes to data: a pointer among its parameters or their members, or a device variable.
struct KernelInput {
  const FunctionDecl* kernel = nullptr;
  const VarDecl* variable = nullptr;
  std::vector<const FieldDecl*> fields;
  KnownIntegers integers;

  auto operator<=>(const KernelInput&) const = default;
};

/// What a kernel does with the data, in its own body and in the functions that it calls.
struct DataUse {
  struct Touch {
    bool mayHappen = false;
    /// No flag can turn it off. A read does not depend on data either, and comes before any write.
    bool isCertain = false;
    /// The thread's index in the grid picks the element.
    bool isByThread = false;
    /// And only `count` limits that index.
    bool isCounted = false;
  };

  Touch reads;
  Touch writes;
  /// The pointer goes where it is not followed.
  bool mayKeep = false;
  const ParmVarDecl* count = nullptr;
  int64_t elementBytes = 0;
};

class KernelUses {
public:
  KernelUses(Program& program, const Unknowns& unknowns) : program_(program), unknowns_(unknowns) {}

  /// The host's pass sees all of its code, and the same code as the device's pass.
  bool isKnown(const FunctionDecl& kernel) { return factsOf(kernel).isKnown; }
  /// The device variables that it or its callees name.
  llvm::ArrayRef<const VarDecl*> variablesOf(const FunctionDecl& kernel) {
    return factsOf(kernel).variables.getArrayRef();
  }
  const DataUse& useOf(const KernelInput& input);

private:
  struct Facts {
    bool isKnown = true;
    llvm::SetVector<const VarDecl*> variables;
  };
  const Facts& factsOf(const FunctionDecl& kernel);

  Program& program_;
  const Unknowns& unknowns_;
  std::map<const FunctionDecl*, Facts> facts_;
  std::map<KernelInput, DataUse> uses_;
};

} // namespace gpuls::hip
