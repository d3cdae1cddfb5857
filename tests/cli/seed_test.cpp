#include <gmock/gmock.h>

#include "tests/run_program.h"

namespace orrery {
namespace {

TEST(SeedCommand, PrintsTheSeedAndDrawsOfLabels) {
  const ProgramRun run = run_orrery("seed g:milky-way s:SOL b:2 b:0 --draws 2");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, "{\"seed\":\"66e27e6e362a983e67306de738270ba3\",\"draws\":[3194057535,1481086435]}\n");
  EXPECT_EQ(run.err, "");
}

TEST(SeedCommand, TakesAnyUnicodeTextTheEmptyOneToo) {
  EXPECT_THAT(run_orrery("seed --seed 'Étoile 🌍' b:3").out, testing::HasSubstr("9755e21bc7c4a6f722c7e06199da81af"));
  EXPECT_THAT(run_orrery("seed --seed ''").out, testing::HasSubstr("92ca2f0ecb72770f0c66c0248c03471f"));
}

TEST(SeedCommand, TakesTextAsItIsThoughItLooksLikeAList) {
  EXPECT_NE(run_orrery("seed '[a,b]'").out, run_orrery("seed a b").out);
  EXPECT_NE(run_orrery("seed --seed '{}'").out, run_orrery("seed --seed ''").out);
  EXPECT_NE(run_orrery("seed ''").out, run_orrery("seed").out);
  EXPECT_NE(run_orrery("seed '{}'").out, run_orrery("seed").out);
}

TEST(SeedCommand, ReadsAFlagFromTheEnvironmentUnlessItIsGiven) {
  EXPECT_THAT(run_orrery("seed", "ORRERY_SEED=inertialref").out,
              testing::HasSubstr("0df87e57180611d601f6e442eb5fc374"));
  EXPECT_EQ(run_orrery("seed --seed orrery", "ORRERY_SEED=other").out, run_orrery("seed").out);
}

TEST(SeedCommand, PrintsANamePathSeed) {
  EXPECT_EQ(run_orrery("seed --parent 42 --path world/region.r3/room.12/loot").out, "{\"seed\":2366245951}\n");
  EXPECT_EQ(run_orrery("seed --parent 0 --path ''").out, "{\"seed\":2556510175}\n");
  EXPECT_EQ(run_orrery("seed --parent 4294967295 --path region.r3/prop.pine.17").out, "{\"seed\":2393209201}\n");
}

TEST(SeedCommand, ExitsWithTwoAndTheCauseWhenCalledWrongly) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"seed --parent 4294967296 --path a", "from 0 to 4294967295"},
      {"seed --parent -1 --path a", "from 0 to 4294967295"},
      {"seed --parent 1.5 --path a", "not a whole number"},
      {"seed --parent 1", "go together"},
      {"seed label --parent 1 --path a", "leave them out"},
      {"seed --draws many", "'many'"},
      {"seed --seed '\xff'", "UTF-8"},
      {"seed --colour", "--colour"},
      {"sead", "did you mean 'seed'"},
      {"", "name a command"},
  };
  for (const auto& [arguments, cause] : cases) {
    const ProgramRun run = run_orrery(arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_EQ(run.out, "") << arguments;
    EXPECT_THAT(run.err, testing::HasSubstr(cause)) << arguments;
  }
}

TEST(SeedCommand, FailsWhenItsResultCannotBeWritten) {
  const ProgramRun run = run_orrery("seed >/dev/full");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, testing::HasSubstr("No space left"));
}

}  // namespace
}  // namespace orrery
