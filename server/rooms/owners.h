// Who owns each entity of a room. Changes can be undone until they have been stored.
#pragma once

#include <set>

#include "server/rooms/store.h"

namespace orrery::server {

class Owners {
 public:
  using Holdings = std::set<std::string>;

  explicit Owners(const OwnerMap& stored) {
    for (const auto& [entity, owner] : stored) assign(entity, owner);
  }

  std::int64_t entities() const { return std::ssize(owner_of_); }
  // Empty where it has none.
  std::string owner_of(std::string_view entity) const {
    const auto found = owner_of_.find(entity);
    return found == owner_of_.end() ? "" : found->second;
  }
  const Holdings& holdings_of(std::string_view owner) const {
    static const Holdings none;
    const auto found = holdings_.find(owner);
    return found == holdings_.end() ? none : found->second;
  }

  // With the empty owner, the entity has gone.
  void change(const std::string& entity, const std::string& owner) {
    before_.try_emplace(entity, owner_of(entity));
    assign(entity, owner);
  }
  OwnerMap changes() const {
    OwnerMap changed;
    for (const auto& [entity, unused] : before_) changed.emplace(entity, owner_of(entity));
    return changed;
  }
  // Gives the owners whose holdings have changed.
  std::set<std::string> keep_changes() {
    std::set<std::string> touched;
    for (const auto& [entity, owner] : before_) touched.insert({owner, owner_of(entity)});
    touched.erase("");
    before_.clear();
    return touched;
  }
  void undo_changes() {
    for (const auto& [entity, owner] : before_) assign(entity, owner);
    before_.clear();
  }

 private:
  void assign(const std::string& entity, const std::string& owner) {
    if (const auto old = owner_of_.extract(entity)) {
      const auto holdings = holdings_.find(old.mapped());
      holdings->second.erase(entity);
      if (holdings->second.empty()) holdings_.erase(holdings);
    }
    if (owner.empty()) return;
    owner_of_.emplace(entity, owner);
    holdings_[owner].insert(entity);
  }

  OwnerMap owner_of_;
  std::map<std::string, Holdings, std::less<>> holdings_;
  OwnerMap before_;
};

}  // namespace orrery::server
