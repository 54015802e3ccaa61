#include "test/verify/kernels.h"

#include <catch2/catch.hpp>

namespace gpuls::test {
namespace {

TEST_CASE("accesses with no barrier between them race") {
  Kernels(
      {
          {"no barrier", "SHARED float s[64]; s[t] = a[t];\n b[t] = s[63 - t]; //! race"},
          {"barrier", "SHARED float s[64]; s[t] = a[t]; barrier(); b[t] = s[63 - t];"},
          {"counting barrier", "SHARED float s[64]; s[t] = a[t]; b[t] = barrierCount(t < 9) + s[63 - t];"},
          {"next trip overwrites", R"(SHARED float s[64]; float sum = 0;
                 for (int k = 0; k < 4; ++k) { s[t] = a[t] + k; barrier();
                   sum += s[63 - t]; } //! race
                 b[t] = sum;)"},
          {"within a warp", "SHARED float s[32]; s[t] = a[t];\n b[t] = s[t ^ 1]; //! race", 1, 32},
          {"neighbours in place", "if (i > 0) a[i] = a[i - 1]; //! race", 4, 64, 256},
          {"in one block of several", "if (blockIndex(0) == 7) a[0] = t; //! race", 40, 64, 2560},
          {"between blocks only", "if (t == 0) a[0] += b[i]; //! race", 1000, 64, 64000},
          {"a barrier does not order blocks", "a[i] = b[i]; barrier();\n b[i] = a[(i + 64) % n]; //! race", 2, 64, 128},
          {"grid sync", "a[i] = b[i]; gridSync(); b[i] = a[(i + 64) % n];", 2, 64, 128},
          {"neighbouring bytes", "((char*)a)[t] = t; ((char*)b)[t] = ((char*)a)[t];"},
          {"a byte of a word", "a[t] = 0;\n ((char*)a)[t] = 1; //! race"},
          {"in a procedure", "add(a, b[t]); //! race"},
          {"a copied structure", "((Tagged*)a)[0] = ((Tagged*)b)[t]; //! race", 1, 32},
          {"through a loaded pointer", "float* p = *(float**)x; p[0] = t; //! race"},
          {"two loaded pointers are apart", "float **p = (float**)x; p[0][t] = p[1][63 - t];"},
      })
      .checkAll();
}

TEST_CASE("threads that store the same value do not race") {
  Kernels({
              {"constant", "a[0] = 1; b[i] = a[0];", 4, 64, 256},
              {"loaded", "SHARED float s; s = 2 * a[0]; b[t] = s;"},
              {"a long sum", "float sum = 0; for (int k = 0; k < n; ++k) sum += a[k]; b[0] = sum;", 4, 64, 1000000},
              {"long sums that differ",
               "float sum = 0; for (int k = t; k < n; k += 64) sum += a[k];\n b[0] = sum; //! race", 1, 64, 1000000},
              {"each row loads the same", "SHARED float s[16]; s[t % 16] = a[t % 16]; b[t] = s[t % 16];"},
              {"and reads another's", "SHARED float s[16]; s[t % 16] = a[t % 16];\n b[t] = s[(t + 1) % 16]; //! race"},
              {"a butterfly", R"(float v = a[t];
                 for (int d = 16; d > 0; d /= 2) { float w = shuffle(-1, v, t ^ d); v = v > w ? v : w; }
                 b[t / 32] = v;)"},
              {"a warp's sum", "b[t / 32] = warpSum(-1, a[t]);"},
              {"a clock", "x[0] = clockTicks(); //! race"},
          })
      .checkAll();
}

TEST_CASE("a warp is in step only where it is synchronised") {
  const std::string volatileSum = "SHARED volatile float s[64]; s[t] = a[t]; barrier();\n"
                                  "if (t < 32) { s[t] += s[t + 32]; s[t] += s[t + 16]; }";
  Kernels({
              {"warp sync", "SHARED float s[64]; s[t] = a[t]; warpSync(-1); b[t] = s[t ^ 31];"},
              {"another warp", "SHARED float s[64]; s[t] = a[t]; warpSync(-1);\n b[t] = s[t ^ 32]; //! race"},
              {"half a warp", "SHARED float s[64]; s[t] = a[t]; warpSync(0xffffu << (t & 16)); b[t] = s[t ^ 15];"},
              {"the other half",
               "SHARED float s[64]; s[t] = a[t]; warpSync(0xffffu << (t & 16));\n b[t] = s[t ^ 16]; //! race"},
              {"a shuffle orders no write", "SHARED float s[64]; s[t] = shuffle(-1, a[t], 0);\n"
                                            "float v = shuffle(-1, a[t], 1); b[t] = v + s[t ^ 1]; //! race"},
              {"but a read has arrived", "a[t ^ 1] = shuffle(-1, a[t], t ^ 2);"},
              {"volatile on NVIDIA", volatileSum + " //! race"},
              {.name = "volatile on AMD", .body = volatileSum, .target = "gfx90a"},
              {"an elected lane", "if (t % 32 == __builtin_ctz(ballot(-1, t % 32 > 4))) a[t / 32] = t;"},
              {"two elected lanes", "if (t % 32 == __builtin_ctz(match(-1, t & 1))) a[t / 32] = t; //! race"},
              {.name = "a sync on each side",
               .body = R"(SHARED float s[64];
                 if (t & 1) { s[t] = a[t]; warpSync(-1); b[t] = s[t - 1]; }
                 else { s[t] = a[t]; warpSync(-1); b[t] = s[t + 1]; })",
               .shortfall = "different places"},
          })
      .checkAll();
}

TEST_CASE("atomics race only with plain accesses, and order those that wait for them") {
  Kernels({
              {"atomics", "atomicAdd(x, 1);", 4},
              {"read too early", "atomicAdd(x, 1);\n if (t == 0) a[0] = x[0]; //! race"},
              {"cleared too late", "if (i == 0) x[0] = 0; barrier();\n atomicAdd(x, 1); //! race", 2},
              {"the last block", R"(SHARED int isLast;
                 if (t == 0) { a[blockIndex(0)] = b[i]; fence(); isLast = atomicAdd(x, 1) == gridSize(0) - 1; }
                 barrier();
                 if (!isLast) return;
                 if (t < gridSize(0)) b[t] = a[t];)",
               4, 64, 256},
              {"within the last block", R"(SHARED int isLast; SHARED float s[64];
                 if (t == 0) { fence(); isLast = atomicAdd(x, 1) == gridSize(0) - 1; }
                 barrier();
                 if (!isLast) return;
                 s[t] = a[t]; b[t] = s[63 - t]; //! race)",
               4},
              {"a flag that has no barrier", R"(SHARED int isLast;
                 if (t == 0) { fence(); isLast = atomicAdd(x, 1) == gridSize(0) - 1; }
                 if (isLast) b[t] = 0; //! race)"},
              {"a lock", "while (atomicExchange(x, 1)) {} a[0] += b[i]; fence(); x[0] = 0;", 4, 64, 256},
              {"a flag", R"(volatile int* flag = x;
                 if (i == 64) { a[0] = 1; fence(); *flag = 1; }
                 if (i == 0) { while (!*flag) {} b[0] = a[0]; })",
               2},
              {"a loop of exchanges", R"(int old = *x;
                 while (!__atomic_compare_exchange_n(x, &old, old + t, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {})"},
          })
      .checkAll();
}

TEST_CASE("an unknown subscript races only where any value would") {
  Kernels(
      {
          {"a scatter", "a[x[t]] += 1;"},
          {"more threads than bins", "a[x[i]] += 1; //! race", 100, 64, 256},
          {"the same flag", "a[x[i]] = 1;", 100, 64, 256},
          {"one unknown element", "a[x[0]] += b[t]; //! race"},
          {"cleared and counted", "SHARED int h[64]; h[t] = 0;\n atomicAdd(&h[x[t]], 1); //! race"},
          {"counted and read",
           "SHARED int h[64]; h[t] = 0; barrier(); atomicAdd(&h[x[t]], 1);\n b[t] = h[t]; //! race"},
          {"with barriers", "SHARED int h[64]; h[t] = 0; barrier(); atomicAdd(&h[x[t]], 1); barrier(); b[t] = h[t];"},
          {"bins of its own", "SHARED int h[128]; h[2 * t] = h[2 * t + 1] = 0; h[2 * t + x[t]]++;"},
      })
      .checkAll();
}

TEST_CASE("the iterations of a loop race with each other") {
  const auto loop = [](const char* name, const std::string& body) {
    return Case{.name = name, .body = "int j = blockIndex(1); " + body, .blocks = 1000, .n = 1000000, .rows = 1000};
  };
  Kernels({loop("apart", "a[j * 1000 + i] = b[j * 1000 + i];"), loop("along a row", "a[j] += b[i]; //! race"),
           loop("between rows", "if (j > 0) a[j * 1000 + i] = a[(j - 1) * 1000 + i] + 1; //! race"),
           loop("the last one", "a[j * 1000 + i + 1] = 0; //! overrun")})
      .checkAll();
}

TEST_CASE("a race names both threads and their subscripts") {
  const Kernels kernels({{"", "SHARED float s[64]; s[AT(0, t, 64)] = a[t];\n if (t == 3) b[0] = s[AT(0, 40, 64)];"}});
  const runs::Verdict verdict = kernels.verify(0);
  REQUIRE(verdict.witnesses.size() == 1);
  const runs::Fault& fault = verdict.witnesses[0].fault;
  CHECK(fault.space == runs::Space::Shared);
  CHECK(fault.memory == "k0.s");
  CHECK(fault.step.kind == runs::Step::Kind::Read);
  CHECK(fault.step.thread.thread[0] == 3);
  CHECK(fault.other.kind == runs::Step::Kind::Write);
  CHECK(fault.other.thread.thread[0] == 40);
  CHECK(fault.other.subscripts == std::vector<int64_t>{40});
  CHECK(fault.other.offset == 160);
}

} // namespace
} // namespace gpuls::test
