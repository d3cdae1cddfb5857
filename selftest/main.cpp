// The golden vectors with nothing but the core, so that they also run where the whole program does not.
//   orrery_vectors           checks the embedded vectors on every SIMD target
//   orrery_vectors rewrite   reads the stored vectors, and writes this build's if the versions allow it
#include <cstdio>
#include <string>

#include "selftest/vectors.h"

namespace {

int rewrite_from_stdin() {
  using namespace orrery;
  std::string text;
  for (int c = std::getchar(); c != EOF; c = std::getchar()) text += static_cast<char>(c);
  const Result<Json> stored = parse_json(text);
  if (!stored) {
    std::fprintf(stderr, "The stored vectors are not JSON: %s\n", stored.error().message.c_str());
    return 1;
  }
  const Json computed = selftest::compute_vectors(supported_simd().back());
  std::vector<std::string> objections = selftest::objections_to_rewrite(*stored, computed);
  for (const std::string& difference : selftest::differences(computed, selftest::compute_vectors(Simd::scalar))) {
    objections.push_back("the scalar target disagrees with the best one on " + difference);
  }
  for (const std::string& objection : objections) std::fprintf(stderr, "Refused: %s\n", objection.c_str());
  if (!objections.empty()) return 1;
  std::fputs(selftest::vectors_text(computed).c_str(), stdout);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace orrery;
  if (argc == 2 && std::string_view(argv[1]) == "rewrite") return rewrite_from_stdin();
  if (argc != 1) {
    std::fputs("Usage: orrery_vectors [rewrite]\n", stderr);
    return 2;
  }
  const selftest::Verdict verdict = selftest::check_vectors(selftest::embedded_vectors(), supported_simd());
  std::fputs(verdict.report.c_str(), stdout);
  return verdict.passed ? 0 : 1;
}
