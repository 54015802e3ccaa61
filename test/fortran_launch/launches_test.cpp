#include "analysis/fortran/launch/trial.h"

#include <llvm/ADT/StringExtras.h>

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

using namespace fortran;
using Files = std::map<std::string, std::string>;

/// Writes a launch as `<<<grid, block>>>(arguments) if conditions`. Of inputs with one name, each further one has a
/// `'`.
class LaunchText {
public:
  explicit LaunchText(const runs::Launch& launch) : launch_(launch) {}

  std::string text() const {
    std::vector<std::string> arguments;
    arguments.reserve(launch_.parameters.size() + launch_.globals.size());
    for (const runs::Datum& datum : launch_.parameters)
      arguments.push_back(of(datum));
    for (const uint32_t buffer : llvm::make_second_range(launch_.globals))
      arguments.push_back(of(launch_.buffers[buffer]));
    std::string text = "<<<" + of(launch_.grid) + ", " + of(launch_.block) + ">>>(" + llvm::join(arguments, ", ") + ")";
    for (const runs::Term condition : launch_.conditions)
      text += " if " + of(condition);
    return launch_.kind == runs::Launch::Kind::Implied ? "implied " + text : text;
  }

private:
  std::string of(runs::Term term) const {
    constexpr const char* signs[] = {"", "", "+", "-", "*", "/", "^", "%", " min ", " max ", "<", "=", "/="};
    const std::vector<runs::Terms::Node>& nodes = launch_.terms.nodes;
    const runs::Terms::Node& node = nodes[term];
    if (node.operation == runs::Operator::Constant)
      return std::to_string(node.value);
    if (node.operation == runs::Operator::Input)
      return node.name.empty() ? "?"
                               : node.name + std::string(std::count(nodes.begin(), nodes.begin() + term, node), '\'');
    return "(" + of(node.left) + signs[static_cast<size_t>(node.operation)] + of(node.right) + ")";
  }

  std::string of(const std::array<runs::Term, 3>& shape) const {
    std::string text = of(shape[0]) + " x " + of(shape[1]) + " x " + of(shape[2]);
    while (text.ends_with(" x 1"))
      text.resize(text.size() - 4);
    return text;
  }

  std::string of(const runs::Buffer& buffer) const {
    std::vector<std::string> fields;
    fields.reserve(buffer.fields.size());
    for (const runs::Buffer::Field& field : buffer.fields)
      fields.push_back(std::to_string(field.offset) + ":" + of(field.datum));
    return buffer.name +
           (fields.empty() ? "[" + (buffer.bytes ? of(*buffer.bytes) : "") + "]" : "{" + llvm::join(fields, " ") + "}");
  }

  std::string of(const runs::Datum& datum) const {
    if (datum.kind != runs::Datum::Kind::Pointer)
      return datum.kind == runs::Datum::Kind::Integer ? of(datum.term) : "unknown";
    return of(launch_.buffers[datum.buffer]) + (of(datum.term) == "0" ? "" : "+" + of(datum.term));
  }

  const runs::Launch& launch_;
};

/// Of the first kernel or loop in `a.cuf`, one to a line.
std::string launchesIn(const Files& sources) {
  FileStore files;
  std::vector<FileId> listed;
  for (const auto& [name, text] : sources)
    listed.push_back(files.setOverlay(files.idOf("/project/" + name), text)->id());
  Workspace workspace(files, {[](FileId) { return FileSettings(); }, [&] { return listed; }});
  const FileAnalysisPtr analysis = workspace.analyse(listed.front());
  BodyFinder bodies(workspace, analysis);
  const Trial trial = TrialMaker(bodies).make(findKernels(*analysis).at(0), {});
  std::vector<std::string> lines;
  lines.reserve(trial.subject.question.launches.size());
  for (const runs::Launch& launch : trial.subject.question.launches)
    lines.push_back(LaunchText(launch).text());
  return trial.slice.obstacle + llvm::join(lines, "\n");
}

constexpr const char* kernel = R"(module kernels
use cudafor
contains
attributes(global) subroutine fill(a, n)
  real :: a(*)
  integer, value :: n
  if (threadIdx%x <= n) a(threadIdx%x + blockIdx%x) = 0
end subroutine
end module
)";

std::string launchesAfter(const std::string& statements, const std::string& procedures = "") {
  return launchesIn({{"a.cuf", kernel + std::string(R"(subroutine host(n, m, flag)
use kernels
integer :: n, m, i, blocks, dims(3)
logical :: flag
type(dim3) :: grid, block
real, device :: fixed(10, 20)
real, device, allocatable :: a(:), b(:, :)
)") + statements + "\ncontains\n" + procedures +
                                   "\nend subroutine\n"}});
}

} // namespace

TEST_CASE("a launch is followed through the statements ahead of it") {
  const std::pair<const char*, const char*> cases[] = {
      {"allocate(a(n)); call fill<<<(n + 63) / 64, 64>>>(a, n)", "<<<((n+63)/64), 64>>>(a[(4*n)], n)"},
      {"allocate(a(0:n)); call fill<<<ceiling(size(a) / 32.0), 32>>>(a, ubound(a, 1))",
       "<<<((n+1)^32), 32>>>(a[(4*(n+1))], n)"},
      {"block = dim3(8, 4, 1); grid%x = n / block%x; grid%y = 2; grid%z = 1; call fill<<<grid, block>>>(fixed, 5)",
       "<<<(n/8) x 2, 8 x 4>>>(fixed[800], 5)"},
      {"dims = [n, 2, 3]; dims(2) = 7; call fill<<<dims(1), dims(2)>>>(fixed(1, 3), dims(3))",
       "<<<n, 7>>>(fixed[800]+80, 3)"},
      {"blocks = n / 8; if (mod(n, 8) /= 0) blocks = blocks + 1; call fill<<<blocks, 8>>>(fixed, n)",
       "<<<((n/8)+((n%8)/=0)), 8>>>(fixed[800], n)"},
      {"i = n; read *, n; call fill<<<i, 1>>>(fixed, n)", "<<<n, 1>>>(fixed[800], n')"},
      {"i = n; call elsewhere(n); call fill<<<i, 1>>>(fixed, n)", "<<<n, 1>>>(fixed[800], n')"},
      {"i = n; do while (flag); call fill<<<i, 1>>>(fixed, n); n = n / 2; end do", "<<<n, 1>>>(fixed[800], n')"},
      {"i = 4\n10 call fill<<<1, 1>>>(fixed, i)\ni = i + 1; if (flag) go to 10", "<<<1, 1>>>(fixed[800], i)"},
      {"do i = 2, n; call fill<<<1, 32>>>(fixed, i); end do", "<<<1, 32>>>(fixed[800], i) if (2<(i+1)) if (i<(n+1))"},
      {"if (n > 32) return; if (m > 0) call fill<<<1, 32>>>(fixed, n)", "<<<1, 32>>>(fixed[800], n) if (n<33)"},
      {"select case (n); case (1); i = 8; case default; i = 4; end select; call fill<<<1, 1>>>(fixed, i)",
       "<<<1, 1>>>(fixed[800], (((n=1)*4)+4))"},
      {"allocate(b(n, m)); call fill<<<1, 1>>>(b(:, 2), n)", "<<<1, 1>>>(b[]+(4*n), n)"},
      {"block; use iso_c_binding; real, device, pointer :: p(:, :)\n"
       "call c_f_pointer(c_devloc(fixed), p, [n, 3]); call fill<<<n, 1>>>(p, n); end block",
       "<<<n, 1>>>(p[((4*n)*3)], n)"},
      {"block; use iso_c_binding; real, device, pointer :: p(:)\n"
       "call c_f_pointer(c_devloc(fixed), p, [1]); call fill<<<n, 1>>>(p, n); end block",
       "<<<n, 1>>>(p[], n)"},
      {"if (iand(n, n - 1) /= 0) stop\ncall fill<<<n, 1>>>(fixed, n)", "<<<n, 1>>>(fixed[800], n) if ((n%1024)=0)"},
      {"call require(mod(n, 8) == 0); call fill<<<n, 1>>>(fixed, n)", "<<<n, 1>>>(fixed[800], n) if ((n%1024)=0)"},
      {"call fill<<<1, 1>>>(fixed(2, :), 20)", "<<<1, 1>>>(a[], 20)"},
      {"associate (k => n + 1, f => fixed); call fill<<<k, 1>>>(f, n); end associate", "<<<(n+1), 1>>>(fixed[800], n)"},
      {"call fill<<<1, 8>>>(fixed, 8); call fill<<<1, 8>>>(fixed, 8); call fill<<<1, 9>>>(fixed, 9)",
       "<<<1, 8>>>(fixed[800], 8)\n<<<1, 9>>>(fixed[800], 9)"},
      {"read *, grid, block; call fill<<<grid, block>>>(fixed, 1)", "<<<grid%x, block%x>>>(fixed[800], 1)"},
      {"i = 3; if (i > 4) call fill<<<1, 8>>>(fixed, i)", "implied <<<1, 1>>>(a[], n)"},
  };
  for (const auto& [statements, expected] : cases) {
    INFO(statements);
    CHECK(launchesAfter(statements) == expected);
  }
}

TEST_CASE("a launch is followed through the procedures that are called ahead of it") {
  const std::string procedures = R"(
integer function up(x, y); integer :: x, y; up = (x + y - 1) / y; end function
subroutine show(x); integer :: x; print *, x; end subroutine
subroutine double(x); integer :: x; x = 2 * x; end subroutine
subroutine reset(); blocks = 7; end subroutine)";
  CHECK(launchesAfter("call show(n); call fill<<<up(n, 8), 8>>>(fixed, n)", procedures) ==
        "<<<((n+7)/8), 8>>>(fixed[800], n)");
  CHECK(launchesAfter("i = n; call double(i); call fill<<<1, 8>>>(fixed, i)", procedures) ==
        "<<<1, 8>>>(fixed[800], (2*n))");
  CHECK(launchesAfter("blocks = 1; call reset(); call fill<<<blocks, 8>>>(fixed, 1)", procedures) ==
        "<<<7, 8>>>(fixed[800], 1)");
}

TEST_CASE("a launch is followed through callers and module variables in other files") {
  const auto launchesWith = [](const std::string& more) {
    return launchesIn({{"a.cuf", kernel},
                       {"data.cuf", R"(module data
integer :: nx
real, device, allocatable :: u(:)
contains
subroutine start()
  read *, nx
  allocate(u(0:nx + 1))
end subroutine
end module)"},
                       {"step.cuf", R"(subroutine step(threads)
use data
use kernels
integer :: threads
call fill<<<(nx + threads - 1) / threads, threads>>>(u, nx)
end subroutine)"},
                       {"main.cuf", "use data\ncall start()\n" + more + "\nend"}});
  };
  CHECK(launchesWith("call step(32); call step(64)") ==
        "<<<((nx+31)/32), 32>>>(u[(4*(nx+2))], nx)\n<<<((nx+63)/64), 64>>>(u[(4*(nx+2))], nx)");
  CHECK(launchesWith("nx = nx - 2; call step(32)") == "<<<((nx+29)/32), 32>>>(u[(4*(nx+2))], (nx+-2))");
}

TEST_CASE("descriptors, structures and constant memory hold what the host gives them") {
  CHECK(launchesIn({{"a.cuf", R"(module m
type mesh
  real(8) :: dx
  integer :: unused, cells
end type
integer, constant :: width
integer, device :: counter
contains
attributes(global) subroutine k(a, g)
  real :: a(:)
  type(mesh), value :: g
  if (threadIdx%x <= min(g%cells, width)) a(threadIdx%x) = atomicAdd(counter, 1)
end subroutine
end module
use m
real, device :: a(40)
type(mesh) :: g
g%cells = 30
width = 20
counter = 0
call k<<<1, 64>>>(a(11:), g)
end)"}}) == "<<<1, 64>>>(a{0:a[160]+40 8:4 16:4294967296 24:1 32:30 40:4}, g{12:30}, counter[4], width{0:20})");
}

TEST_CASE("what another kernel may have changed is not taken from the host") {
  const auto launchWith = [](const std::string& statement) {
    return launchesIn(
        {{"a.cuf", "module m\ninteger, device :: used\ncontains\nattributes(global) subroutine second(a)\n"
                   "real :: a(*)\na(used) = 0\nend subroutine\nattributes(global) subroutine first()\n" +
                       statement +
                       "\nend subroutine\nend module\nuse m\nreal, device :: a(4)\nused = 3\n"
                       "call first<<<1, 1>>>()\ncall second<<<1, 1>>>(a)\nend"}});
  };
  CHECK(launchWith("print *, used") == "<<<1, 1>>>(a[16], used{0:3})");
  CHECK(launchWith("used = 1") == "<<<1, 1>>>(a[16], used{0:used})");
}

TEST_CASE("an object's array has the size that the object keeps, unless something else may set either") {
  const auto launchWith = [](const std::string& creation, const std::string& other = "") {
    return launchesIn({{"a.cuf", kernel + std::string(R"(module fields
use kernels
type field
  integer :: n, m
  real, device, allocatable :: u(:)
end type
contains
subroutine step(self)
class(field) :: self
call fill<<<self%n, 1>>>(self%u, self%n)
end subroutine
subroutine create(made, count)
class(field) :: made
integer :: count
)") + creation + "\nend subroutine\nsubroutine change(f)\nclass(field) :: f\n" +
                                     other + "\nend subroutine\nend module"}});
  };
  const std::string tied = "<<<self%n, 1>>>(self%u[(4*self%n)], self%n)";
  const std::string untied = "<<<self%n, 1>>>(self%u[], self%n)";
  CHECK(launchWith("made%n = count; allocate(made%u(made%n))") == tied);
  CHECK(launchWith("allocate(made%u(count)); made%n = count", "f%m = 0; f%u = 0") == tied);
  CHECK(launchWith("allocate(made%u(0:made%n))") == "<<<self%n, 1>>>(self%u[(4*(self%n+1))], self%n)");
  CHECK(launchWith("made%n = count; allocate(made%u(made%n)); made%n = 0") == untied);
  CHECK(launchWith("made%n = count; allocate(made%u(count))", "f%n = f%n - 1") == untied);
  CHECK(launchWith("made%n = count; allocate(made%u(count))", "allocate(f%u(2 * f%n))") == untied);
  CHECK(launchWith("made%n = 32 * count; allocate(made%u(made%n))") == untied);
  CHECK(launchWith("if (mod(count, 8) /= 0) stop\nmade%n = count; allocate(made%u(count))") == untied);
  CHECK(launchWith("made%n = count; allocate(made%u(count))", "call create(f, 1024)") == untied);
  CHECK(launchWith("made%m = count; allocate(made%u(count))") == untied);
}

TEST_CASE("a loop's grid has its trips, innermost first") {
  const auto launchOf = [](const std::string& directive, const std::string& inner) {
    return launchesIn({{"a.cuf", "subroutine s(a, n)\nreal, device :: a(n, 8)\n!$cuf kernel " + directive +
                                     "\ndo j = 8, 1, -1\ndo i = " + inner + "\na(i, j) = 0\nend do\nend do\nend"}});
  };
  CHECK(launchOf("do(2) <<<*, *>>>", "2, n") == "<<<(n+-1) x 8, 1>>>(n, a[((4*n)*8)])");
  CHECK(launchOf("do <<<*, *>>>", "2, n") == "<<<8, 1>>>(n, n, a[((4*n)*8)])");
  CHECK(launchOf("do(2) <<<*, *>>>", "j, n") == "<<<8, 1>>>(n, n, a[((4*n)*8)])");
  CHECK(launchOf("do(2) <<<1, 1>>>", "1, n") == "<<<1, 1>>>(n, n, a[((4*n)*8)])");
}

} // namespace gpuls::test
