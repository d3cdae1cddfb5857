#include <gmock/gmock.h>

#include "tests/run_program.h"

namespace orrery {
namespace {

TEST(SelftestCommand, PassesWithNoFilesBesideIt) {
  const ProgramRun run = run_orrery("selftest --simd auto", "cd / &&");
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT(run.out, testing::HasSubstr("vectors hold"));
}

TEST(SelftestCommand, NamesATargetThatTheCpuLacks) {
  const ProgramRun run = run_orrery("selftest --simd wasm");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::HasSubstr("lacks the SIMD target wasm"));
}

}  // namespace
}  // namespace orrery
