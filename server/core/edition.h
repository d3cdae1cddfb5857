// The universe as one reload left it. A request, a connection and a room each work under one edition at a time, so none
// of them mixes two.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "procedural/universe.h"
#include "procedural/universe_change.h"

namespace orrery::server {

// What an answer depends on: the whole universe, or one of a body's hashes.
enum class Inputs : std::uint8_t { universe, content, ground };

struct Edition {
  const std::string& stamp() const { return kept_stamp; }

  // A key for the cache and the scheduler: the hash of the inputs, and then the name. So what a reload does not touch
  // keeps its key. A body that does not exist counts as the whole universe.
  std::string key_for(std::string_view name, Inputs inputs = Inputs::universe, std::string_view body = {}) const;
  // The same for an address's bytes, given its one spelling.
  std::string key_of_address(std::string_view address) const;

  // For a client that holds content of another stamp. One whose list of changes is too long says `everything`.
  std::string reload_message(std::string_view held_stamp, std::size_t max_bytes) const;

  std::shared_ptr<const Universe> universe;
  Json description;     // The body of /v1/universe.
  std::string welcome;  // The same, as the answer to `hello`.
  std::string previous_stamp = {};
  UniverseChange change = {};  // Since that stamp.
  // The universe takes a lock to give its own, and every reply has one.
  std::string kept_stamp = universe->stamp();
};

using SharedEdition = std::shared_ptr<const Edition>;

std::string_view hash_in_key(std::string_view key);
std::string_view name_in_key(std::string_view key);

// The body above a patch, a layer or a prop. Empty for any other address.
std::string_view body_above(std::string_view address);

}  // namespace orrery::server
