#include "analysis/fortran/sema/shared_skims.h"

#include <catch2/catch.hpp>

#include <random>

namespace gpuls::fortran {
namespace {

constexpr const char* lines[] = {"module m",
                                 "  Pure real(8) FUNCTION f(x)",
                                 "end function f",
                                 "real(kind=8) &",
                                 "  & function g()",
                                 "subrou&",
                                 "&tine s",
                                 "entry e",
                                 "block data d",
                                 "interface i",
                                 "x = 1; subroutine t",
                                 "10 subroutine u",
                                 "call a(b, & ! a remark",
                                 "call a(b) ! and &",
                                 "print *, 'don''t ! &', &",
                                 "print *, 'a &",
                                 "call a(3h!ab, &",
                                 "y = 1._dp / result",
                                 "&",
                                 "",
                                 "\t! subroutine hidden",
                                 "!$ subroutine threaded",
                                 "!@acc subroutine offloaded",
                                 "!$acc parallel &",
                                 "/* open",
                                 "closed */",
                                 "include 'part.h'",
                                 "#include \"gone.h\"",
                                 "#ifdef GPU",
                                 "#ifdef _OPENACC",
                                 "#else",
                                 "#endif",
                                 "#define HEAD subroutine",
                                 "HEAD made",
                                 "#define PASTE(x) KIND_##x\nreal PASTE(OF) pasted()",
                                 "real KIND_OF named()",
                                 "INDIRECT far"};

struct Samples {
  SourceFilePtr next() {
    const char* lineEnd = std::array{"\n", "\n", "\r\n", "\r"}[random() % 4];
    std::string text;
    for (size_t count = random() % 12; count > 0; --count)
      text.append(lines[random() % std::size(lines)]).append(lineEnd);
    return files.setOverlay(files.idOf("/project/main.f90"), text);
  }

  FileSettings nextSettings() {
    FileSettings settings{.cuda = false, .form = SourceForm::Free};
    settings.openAcc = random() % 3 == 0;
    settings.openMp = random() % 3 == 0;
    for (const MacroSetting& macro : {MacroSetting{"GPU", "1"}, MacroSetting{"KIND_OF", "function"},
                                      MacroSetting{"INDIRECT", "TARGET"}, MacroSetting{"TARGET", "subroutine"}})
      if (random() % 2 == 0)
        settings.macros.push_back(macro);
    return settings;
  }

  FileStore files;
  SourceFilePtr part = files.setOverlay(files.idOf("/project/part.h"), "subroutine included\n");
  std::mt19937 random{2027};
};

auto contentOf(const FileSketch& sketch) {
  std::vector<std::string> names;
  names.reserve(sketch.headerNames.size());
  for (const Name name : sketch.headerNames)
    names.push_back(name.str().str());
  return std::tuple(names, sketch.includes, sketch.missingIncludes, sketch.inactiveIncludes);
}

} // namespace

TEST_CASE_METHOD(Samples, "a skim finds the headers and includes that a parse finds") {
  size_t headers = 0;
  for (int round = 0; round < 5000; ++round) {
    const SourceFilePtr text = next();
    const FileSettings settings = nextSettings();
    INFO(text->text().str());
    const std::optional<FileSketch> skimmed = skim(text, settings, files);
    REQUIRE(skimmed);
    REQUIRE(contentOf(*skimmed) == contentOf(sketchOf(*parseFile(text, settings, files))));
    headers += skimmed->headerNames.size();
  }
  CHECK(headers > 2000);
}

TEST_CASE_METHOD(Samples, "configurations share a skim only where they read the text alike") {
  SharedSkims shared;
  for (int round = 0; round < 2000; ++round) {
    const SourceFilePtr text = next();
    INFO(text->text().str());
    for (int configuration = 0; configuration < 3; ++configuration) {
      const FileSettings settings = nextSettings();
      REQUIRE(contentOf(shared.of(text, settings, files).value()) == contentOf(skim(text, settings, files).value()));
    }
  }
}

} // namespace gpuls::fortran
