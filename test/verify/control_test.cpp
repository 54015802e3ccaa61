#include "test/verify/kernels.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

TEST_CASE("a branch on unknown data shows nothing, and the run goes on after it") {
  Kernels({
              {"inside", "if (x[t]) a[t + 1] = 0; else a[0] = t;"},
              {"after", "if (x[t]) b[t] = 0;\n a[t + 1] = 0; //! overrun"},
              {"what it sets", "int k = 64; if (x[t]) k = t; a[k] = 0;"},
              {"what it stores", "SHARED int k[64]; k[t] = 64; if (x[t]) k[t] = t; a[k[t]] = 0;"},
              {"the same on both sides", "int k; if (x[t]) k = 64; else k = 64;\n a[k] = 0; //! overrun"},
              {"a barrier in it", "SHARED float s[64]; s[t] = a[t]; if (*x) barrier(); b[t] = s[63 - t];"},
              {"an exit for all", "if (*x) return;\n a[t + 1] = 0; //! overrun"},
              {"an exit by the hardware", "int lane; __asm__(\"\" : \"=r\"(lane)); if (lane) return; a[0] = t;"},
              {"an exit for some", "if (t >= *x) return; a[t + 1] = 0;"},
              {"an exit for blocks", "if (blockIndex(0) >= *x) return; a[i] = 0; SHARED float s;\n s = t; //! race", 9},
              {"an exit by a flag of each block",
               "SHARED float s[128]; if (!x[blockIndex(0)]) return; s[i - 64] = 0; barrier(); b[t] = s[i - 64];", 3},
              {"a local that the flag protects",
               "float v; if (blockIndex(0) > 0) v = a[t]; if (!x[blockIndex(0)]) return; if (v > 0) b[t] = 0;", 2},
              {"a fault that no flag excuses",
               "SHARED float s[64]; if (!x[blockIndex(0)]) return;\n s[t + 1] = 0; //! overrun", 2},
              {"an assertion", "if (x[t]) __builtin_trap();\n a[t + 1] = 0; //! overrun"},
              {"a stand-in's equality", "if (n != 7) b[0] = t; a[0] = 1;", 1, 64, std::nullopt},
              {"an exit on that", "if (n == 0) return;\n b[0] = t; //! race", 1, 64, std::nullopt},
              {"a switch", "switch (t % 4) { case 0: a[t] = 0; break; case 3:\n a[t + 1] = 0; } //! overrun"},
              {"a jump into a loop", "int k = 0; if (t & 1) goto in; for (; k < 3; ++k) { in: b[t] = k; }\n"
                                     "a[t + k - 2] = 0; //! overrun"},
          })
      .checkAll();
}

TEST_CASE("a whole block is taken into a branch on unknown data that holds a barrier, but into no second one") {
  const auto test = [](const char* name, const std::string& body, uint32_t blocks = 1) {
    return Case{name, "SHARED float s[64]; " + body, blocks};
  };
  Kernels(
      {
          test("inside", "if (*x) { barrier(); s[t] = a[t];\n b[t] = s[63 - t]; } //! race"),
          test("in order", "if (*x) { s[t] = a[t]; barrier(); b[t] = s[63 - t]; }"),
          test("in the other branch", "if (*x) b[t] = 0; else { barrier();\n s[t + 1] = 0; } //! overrun"),
          test("nested", "if (x[0]) { barrier(); if (x[1]) { barrier();\n s[t + 1] = 0; } } //! overrun"),
          test("a first trip", "for (int k = 0; k < *x; ++k) { barrier();\n s[t + 1] = 0; } //! overrun"),
          test("a second trip", "for (int k = 0; k < *x; ++k) { s[t + k] = 0; barrier(); }"),
          test("one after the other", "int k = 0; if (*x) { barrier(); k = 1; } if (!*x) { barrier(); s[t + k] = 0; }"),
          test("an exit after it", "int k = 0; if (*x) { barrier(); k = 1; } if (*x) return; s[t + k] = 0;"),
          test("for some blocks", "if (blockIndex(0) < *x) { barrier(); a[i] = 0; }", 9),
          test("a flag of each block",
               "if (x[blockIndex(0)]) { barrier(); s[t + blockIndex(0) - 1] = 0; } x[i + 2] = 0;", 2),
          test("a flag of each trip", "for (int k = 0; k < 4; ++k) { if (x[k]) { b[t] = s[0]; barrier(); }\n"
                                      "if (t == 0) s[0] = 1; barrier(); }"),
          test("a real in each trip", "for (int k = 0; k < 4; ++k) if (a[k] > 0) { barrier();\n"
                                      "s[t + 1] = 0; } //! overrun"),
          test("for some threads", "if (x[t]) { barrier(); s[t + 1] = 0; }"),
      })
      .checkAll();
}

TEST_CASE("the ends of a long loop are run, and what its middle may change is unknown") {
  static constexpr int64_t n = 100'000'000;
  const auto test = [](const char* name, const char* body) { return Case{name, body, 1, 64, n}; };
  Kernels({
              test("within", "for (int k = t; k < n; k += 64) a[k] = b[k];"),
              test("one too far", "for (int k = t; k <= n; k += 64) a[k] = 0; //! overrun"),
              test("downwards", "for (int k = n - 1 - t; k >= -1; k -= 64) a[k] = 0; //! overrun"),
              test("by pointer", "if (t == 0) for (float* p = a; p != a + n + 1; ++p) *p = 0; //! overrun"),
              test("two tests", "for (int k = t; k < 2 * n && k < n; k += 64) a[k] = 0;"),
              test("a break", "for (int k = t;; k += 64) { if (k > n) break; a[k] = 0; } //! overrun"),
              test("nested", "for (int j = 0; j < 10000; ++j) for (int k = t; k <= 10000; k += 64)\n"
                             "x[t] = a[j * 10000 + k]; //! overrun"),
              test("ragged", "for (int k = 0; k < t * 2000000; ++k) x[t] = a[k]; //! overrun"),
              test("a second induction", "int m = 0; for (int k = 0; k < n / 2; ++k) m += 2;\n a[m] = 0; //! overrun"),
              test("a count", "int m = n; for (int k = 0; k < n; ++k) if (k == 5000) m = t; a[m] = 0;"),
              test("set in the middle", R"(SHARED float s[64]; float v;
                     for (int k = 0; k < n; ++k) if (k == 5000) s[t] = v = 1;
                     b[t] = s[t] + v;)"),
              test("carried in memory", R"(SHARED int c[64], m[64]; c[t] = 0; m[t] = n;
                     for (int k = 0; k < n; ++k) { if (c[t] == 5000) m[t] = t; c[t] = k == 4000 ? 5000 : c[t]; }
                     a[m[t]] = 0;)"),
              test("a barrier in the middle", R"(SHARED float s[64]; s[t] = a[t];
                     for (int k = 0; k < n; ++k) if (k == 5000) barrier();
                     b[t] = s[63 - t];)"),
              test("swapped buffers", R"(SHARED float r[64], s[64]; __auto_type p = &r[0]; __auto_type q = &s[0];
                     p[t] = a[t]; barrier();
                     for (int k = 0; k < n; ++k) { q[t] = p[63 - t]; barrier(); __auto_type o = p; p = q; q = o; }
                     b[t] = p[t];)"),
              test("unknown trips", "int k = 0; while (x[k]) ++k; b[t] = a[k + n];\n a[t - 1] = 0; //! overrun"),
              test("a search", "int k = 0; for (; k < n; ++k) if (a[k] == t) break; b[t] = a[k];"),
          })
      .checkAll();
}

TEST_CASE("what cannot be run to its end is partly run") {
  Kernels(
      {
          {.name = "for ever", .body = "for (;;) a[t] += 1;", .shortfall = "no end"},
          {.name = "no end in sight", .body = "for (unsigned k = 1; k != 0; k *= 3) {}", .shortfall = "no end"},
          {.name = "wild",
           .body = "for (long k = 1; k != 0; k = k * 5 + 2) ((float*)k)[t] = 0;",
           .shortfall = "no end"},
          {.name = "a call", .body = "float v; elsewhere(&v); b[t] = v;", .shortfall = "it calls elsewhere"},
          {.name = "a pointer", .body = "(*(void (**)(void))x)();", .shortfall = "through a pointer"},
          {.name = "recursion", .body = "x[t] = depth(t);", .shortfall = "nest too deeply"},
          {"shallow recursion", "x[t] = depth(t % 2);"},
          {.name = "too much",
           .body = "for (unsigned j = 1; j; j *= 2) for (unsigned k = 1; k; k *= 2) for (unsigned m = 1; m; m *= 2)\n"
                   "x[((long)j * 31 + k * 977L + m) * 8192 + t * 8] = t;",
           .threads = 1024,
           .shortfall = "budget"},
      })
      .checkAll();
}

TEST_CASE("a cancelled run gives no faults") {
  const Kernels kernels({{"", "a[0] = t;"}});
  const Cancellation cancellation;
  CHECK(kernels.verify(0, nullptr, cancellation).witnesses.size() == 1);
  cancellation.cancel();
  const runs::Verdict verdict = kernels.verify(0, nullptr, cancellation);
  CHECK(verdict.witnesses.empty());
  CHECK(verdict.verified != gpu::Verified::Run);
}

struct Totals {
  double bytes = 0;
  double operations = 0;
};

class Counter : public verify::Observer {
public:
  explicit Counter(Totals& totals) : totals_(totals) {}

  void beginBlock(double /*weight*/) override {}
  void access(const verify::AccessEvent& event) override {
    totals_.bytes += event.weight * event.bytes * static_cast<double>(event.lanes.size());
  }
  void arithmetic(const verify::ArithmeticEvent& event) override {
    totals_.operations += event.weight * event.certainThreads;
  }
  void endBlock() override {}
  std::vector<runs::Traffic> finish(double scale) override {
    totals_ = {totals_.bytes * scale, totals_.operations * scale};
    return {};
  }

private:
  Totals& totals_;
};

TEST_CASE("the weights make up for the blocks, iterations and trips that are not run") {
  constexpr int64_t n = 64'000'000;
  const Kernels kernels({{"blocks", "b[i] = 2 * a[i];", n / 64, 64, n},
                         {"trips", "for (int k = i; k < n; k += 6400) b[k] = 2 * a[k];", 100, 64, n},
                         {.name = "iterations", .body = "b[i] = 2 * a[i];", .blocks = n, .n = n, .rows = 1}});
  for (const size_t index : {0, 1, 2}) {
    Totals totals;
    kernels.verify(index,
                   [&](const runs::Launch&, const runs::Scenario&) { return std::make_unique<Counter>(totals); });
    CHECK(totals.bytes == Approx(8.0 * n));
    CHECK(totals.operations == Approx(n));
  }
}

} // namespace
} // namespace gpuls::test
