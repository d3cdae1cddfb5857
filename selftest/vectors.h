// The golden vectors: what this build gives for a fixed set of inputs, and how that compares with a stored set.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "procedural/base/json.h"
#include "procedural/base/simd.h"

namespace orrery::selftest {

// {"format":1,"versions":{NAME:VERSION},"sections":{NAME:[{"input":...,"output":...}]}}
Json compute_vectors(Simd simd);

// testdata/vectors.json as it was when this program was built.
std::string_view embedded_vectors();

// As that file is laid out: one vector a line, so that a diff shows which ones moved.
std::string vectors_text(const Json& vectors);

// A sentence for each version or vector that differs, or that only one side has.
std::vector<std::string> differences(const Json& stored, const Json& computed);

// A sentence for each reason why `computed` may not replace `stored`: a version that fell, or a section that changed
// though no version behind it was raised. New vectors need no new version.
std::vector<std::string> objections_to_rewrite(const Json& stored, const Json& computed);

struct Verdict {
  bool passed = true;
  std::string report;  // A line for each SIMD target, and the first differences under it.
};
Verdict check_vectors(std::string_view stored_text, const std::vector<Simd>& targets);

}  // namespace orrery::selftest
