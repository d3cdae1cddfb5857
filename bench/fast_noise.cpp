#include "bench/fast_noise.h"

#include <map>
#include <string_view>

#include "platform/shared_library.h"
#include "procedural/base/text.h"
#include "procedural/terrain/edits/patch_samples.h"

namespace orrery::cli {
namespace {

// The values of its FastSIMD::FeatureSet. Its default builds have no scalar code, and crash when asked for it.
const std::map<Simd, unsigned> kFeatureSets = {
    {Simd::sse4, 0x7e}, {Simd::avx2, 0x3fe}, {Simd::avx512, 0x3ffe}, {Simd::neon, 0x1c000}};

// The part of its C interface that builds nodes.
struct NodeFunctions {
  int (*kind_count)();
  const char* (*kind_name)(int kind);
  int (*variable_count)(int kind);
  const char* (*variable_name)(int kind, int variable);
  void* (*create)(int kind, unsigned feature_set);
  void (*release)(void* node);
  unsigned (*feature_set_of)(const void* node);
  bool (*set_source)(void* node, int index, const void* source);
  bool (*set_whole_number)(void* node, int variable, int value);
};

// -1 if none has that name, which the library refuses.
template <typename NameOf>
int index_named(std::string_view name, int count, const NameOf& name_of) {
  while (--count >= 0 && name_of(count) != name) continue;
  return count;
}

// Null if the library's nodes are not those of 1.1.
std::shared_ptr<void> fractal_of(const NodeFunctions& nodes, std::string_view noise, int octaves,
                                 unsigned feature_set) {
  const auto kind = [&](std::string_view name) { return index_named(name, nodes.kind_count(), nodes.kind_name); };
  const int fbm = kind("FractalFBm");
  if (fbm < 0 || kind(noise) < 0) return nullptr;
  const auto create = [&](int of_kind) {
    void* node = nodes.create(of_kind, feature_set);
    return node != nullptr ? std::shared_ptr<void>(node, nodes.release) : nullptr;
  };
  const std::shared_ptr<void> source = create(kind(noise));
  const std::shared_ptr<void> fractal = create(fbm);
  const int count =
      index_named("Octaves", nodes.variable_count(fbm), [&](int i) { return nodes.variable_name(fbm, i); });
  const bool is_made = source && fractal && nodes.set_source(fractal.get(), 0, source.get()) &&
                       nodes.set_whole_number(fractal.get(), count, octaves);
  return is_made ? fractal : nullptr;
}

}  // namespace

Result<FastNoiseStandIn> FastNoiseStandIn::load(const std::filesystem::path& library, Simd simd) {
  if (!kFeatureSets.contains(simd))
    return Error{ErrorCode::not_found, "FastNoise2 is not measured on the " + std::string(name_of(simd)) + " target"};
  Failure failure;
  const auto find = [&]<typename Function>(Function*& function, const char* name) {
    const Result<void*> symbol = platform::symbol_in_library(library, name);
    if (symbol) function = reinterpret_cast<Function*>(*symbol);
    if (!symbol && !failure) failure = Error{ErrorCode::bad_message, "--fastnoise2: " + symbol.error().message};
  };
  FastNoiseStandIn peer;
  NodeFunctions nodes{};
  find(peer.generate_, "fnGenPositionArray3D");
  find(nodes.kind_count, "fnGetMetadataCount");
  find(nodes.kind_name, "fnGetMetadataName");
  find(nodes.variable_count, "fnGetMetadataVariableCount");
  find(nodes.variable_name, "fnGetMetadataVariableName");
  find(nodes.create, "fnNewFromMetadata");
  find(nodes.release, "fnDeleteNodeRef");
  find(nodes.feature_set_of, "fnGetActiveFeatureSet");
  find(nodes.set_source, "fnSetNodeLookup");
  find(nodes.set_whole_number, "fnSetVariableIntEnum");
  if (failure) return *failure;
  const unsigned feature_set = kFeatureSets.at(simd);
  for (const auto& [noise, octaves] : {std::pair("Perlin", 24), std::pair("CellularDistance", 14)}) {
    peer.fractals_.push_back(fractal_of(nodes, noise, octaves, feature_set));
    if (!peer.fractals_.back() || nodes.feature_set_of(peer.fractals_.back().get()) != feature_set) {
      return Error{ErrorCode::not_found,
                   in_quotes(library.string()) + " has no FastNoise2 1.1 for " + std::string(name_of(simd))};
    }
  }
  return peer;
}

void FastNoiseStandIn::aim_at(PatchId id) {
  std::vector<Vec3> points(kPatchElevations);
  find_patch_points(id, 0, points);
  for (std::vector<float>* values : {&x_, &y_, &z_, &out_}) values->resize(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 direction = normalized(points[i]);
    x_[i] = static_cast<float>(direction.x);
    y_[i] = static_cast<float>(direction.y);
    z_[i] = static_cast<float>(direction.z);
  }
}

void FastNoiseStandIn::generate() {
  for (const std::shared_ptr<void>& fractal : fractals_)
    generate_(fractal.get(), out_.data(), kPatchElevations, x_.data(), y_.data(), z_.data(), 0, 0, 0, 1, nullptr);
}

}  // namespace orrery::cli
