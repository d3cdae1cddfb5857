// libFuzzer's entry points. ORRERY_FUZZ_TARGET names the target; tools/fuzz runs them.
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>

#include "procedural/base/json.h"
#include "tests/fuzz/targets.h"

namespace {

const orrery::fuzz::Target& chosen_target() {
  const char* name = std::getenv("ORRERY_FUZZ_TARGET");
  for (const orrery::fuzz::Target& target : orrery::fuzz::kTargets) {
    if (name != nullptr && target.name == name) return target;
  }
  std::cerr << "set ORRERY_FUZZ_TARGET to a folder's name in testdata/fuzz\n";
  std::_Exit(2);
}

// Changing bytes seldom turns one valid number into a far other, and that is where the faults behind a parser are.
std::string with_another_number(std::string text, std::minstd_rand& random) {
  constexpr std::array kExtremes = {0.0,          1e-320,     1e-300, 1e-30,   1e-9,  0.5,
                                    1.0,          90.0,       180.0,  65536.0, 1e9,   2147483647.0,
                                    4294967295.0, 0x1p53 - 1, 0x1p63, 1e30,    1e155, 1.7e308};
  constexpr std::array kFactors = {1e-6, 1e-3, 0.1, 0.5, 0.999999, 1.000001, 2.0, 10.0, 1e3, 1e6};
  const std::size_t digit = text.find_first_of("0123456789", random() % (text.size() + 1));
  if (digit == std::string::npos) return text;
  const std::size_t start = text.find_last_not_of("0123456789.-", digit) + 1;
  const std::size_t size = text.find_first_not_of("0123456789.e+-", digit) - start;
  const double old = orrery::parse_decimal(text.substr(start, size)).value_or(1);
  const bool scales = random() % 2 == 0 && std::abs(old) < 1e300;
  const double value = scales ? old * kFactors[random() % kFactors.size()] : kExtremes[random() % kExtremes.size()];
  return text.replace(start, size, orrery::Json(random() % 4 == 0 ? -value : value).canonical());
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const orrery::fuzz::Target& target = chosen_target();
  target.run({reinterpret_cast<const char*>(data), size});
  if (testing::Test::HasFailure()) std::abort();
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 3 != 0) return LLVMFuzzerMutate(data, size, max_size);
  return with_another_number({reinterpret_cast<const char*>(data), size}, random)
      .copy(reinterpret_cast<char*>(data), max_size);
}
// NOLINTEND(readability-identifier-naming)
