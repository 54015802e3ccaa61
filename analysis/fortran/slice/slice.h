#pragma once

#include "analysis/fortran/slice/body_finder.h"
#include "analysis/fortran/slice/marks.h"

namespace gpuls::fortran {

struct OffloadedLoop;

/// A kernel, a `!$cuf` loop, or a parallel loop of OpenACC or OpenMP.
struct KernelSite {
  const FileAnalysis* analysis = nullptr;
  const Body* body = nullptr;
  /// The `!$cuf` directive, or else the DO statement; null for a kernel.
  const Action* loop = nullptr;
  /// Null unless the loop is one of OpenACC or OpenMP.
  std::shared_ptr<const OffloadedLoop> offloaded;
};

/// Those of CUDA Fortran, in the order of the text.
std::vector<KernelSite> findKernels(const FileAnalysis& analysis);

/// Some statements of a file.
struct StatementRange {
  const FileAnalysis* analysis = nullptr;
  StatementIndex begin = 0;
  StatementIndex end = 0;
};

/// A kernel with all that it reaches, as one module of standard Fortran that needs no other file. The text is written
/// from the meaning of the source, so that comments, layout and the code around the kernel leave no trace in it.
struct Slice {
  /// Empty if it cannot be written; then `obstacle` says why.
  std::string text;
  std::string obstacle;
  /// The statement that each line comes from; empty for a line that stands for none.
  std::vector<StatementRange> origins;
  /// Names in the object code.
  std::string symbol;
  std::vector<std::string> constantSymbols;
  /// The user's names for the procedures that it only declares, by their names in the object code.
  std::map<std::string, std::string> externals;
  /// The kernel and its callees, as far as they were read.
  std::vector<StatementRange> code;
  /// Of the kernel's parameters; `descriptorBytes` is the part that rests on our guess at a descriptor.
  uint64_t parameterBytes = 0;
  uint64_t descriptorBytes = 0;
  /// Empty unless it is marked.
  Marks marks;
};

enum class SliceForm : uint8_t {
  /// As a GPU would run it, for the figures.
  Plain,
  /// For the verifier: subscripts pass through a marker, and each block runs one iteration of a parallel loop.
  Marked,
};

Slice sliceKernel(const KernelSite& site, BodyFinder& bodies, SliceForm form = SliceForm::Plain);

} // namespace gpuls::fortran
