#include "cli/universe_flags.h"

#include "cli/console.h"
#include "procedural/base/text.h"

namespace orrery::cli {

void UniverseFlags::declare(Command& command) {
  command.option("--seed", seed_, "The universe's seed: any text. By default the document's, or else 'orrery'");
  command.option("--simd", simd_, "The instruction set for terrain. All give the same bytes")
      .one_of({"auto", "scalar", "sse4", "avx2", "avx512", "neon"});
}

UniverseFlags::Opened UniverseFlags::open(UniverseOptions options) const {
  if (!options.simd) {
    const Result<Simd> simd = simd_named(simd_);
    if (!simd) return {nullptr, failed(simd.error().message)};
    options.simd = *simd;
  }
  if (seed_ && find_invalid_utf8(*seed_)) return {nullptr, called_wrongly("--seed must be UTF-8 text")};
  UniverseInputs inputs;
  if (seed_) inputs.seed = *seed_;
  const Result<std::shared_ptr<const Universe>> universe = Universe::create(std::move(inputs), options);
  if (!universe) return {nullptr, failed(universe.error().message)};
  return {*universe, Exit::done};
}

}  // namespace orrery::cli
