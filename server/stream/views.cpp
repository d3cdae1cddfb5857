#include "server/stream/views.h"

#include <algorithm>

namespace orrery::server {
namespace {

// What a `view_drop` has beside its addresses, and what each address adds beside its text.
constexpr std::size_t kDropEnvelopeBytes = 64;
constexpr std::size_t kDropPunctuationBytes = 3;
// A selected patch is listed twice, and has a node in the memo of bounds.
constexpr std::size_t kSelectedTileBytes = 128;

Result<std::vector<ScopedTile>> parse_tiles(const std::vector<std::string>& addresses) {
  std::vector<ScopedTile> tiles;
  for (const std::string& address : addresses) {
    Result<ScopedTile> tile = parse_tile(address);
    if (!tile) return tile.error();
    tiles.push_back(*std::move(tile));
  }
  return tiles;
}

auto is_item_of(std::uint32_t view) {
  return [view](const Transfer& transfer) { return transfer.item && transfer.item->view == view; };
}

}  // namespace

Views::~Views() {
  for (const auto& [number, view] : views_) service_.scheduler.cancel(view.selecting);
}

Failure Views::move(ViewMessage camera) {
  if (Failure failure = check_view_message(camera)) return failure;
  if (const auto old = views_.find(camera.view); old == views_.end()) {
    if (std::ssize(views_) >= service_.limits.max_views) {
      return Error{ErrorCode::too_large,
                   "a connection may have " + std::to_string(service_.limits.max_views) + " views; close one first"};
    }
  } else if (old->second.camera.body != camera.body) {
    close(camera.view);
  }
  pipeline_.set_priority(is_item_of(camera.view), camera.priority);
  View& view = views_[camera.view];
  view.camera = std::move(camera);
  view.is_stale = true;
  view.reported_done = false;
  // Moves that come faster than selections are merged: only the latest camera waits.
  if (view.selecting == 0) begin_selection(view);
  return std::nullopt;
}

void Views::close(std::uint32_t number) {
  auto closed = views_.extract(number);
  if (!closed) return;
  service_.scheduler.cancel(closed.mapped().selecting);
  drop_unannounced_items(number, {});
  advise_drops(number, closed.mapped().camera.body, closed.mapped().selection.sorted);
}

Failure Views::hold(const std::vector<std::string>& addresses) {
  const Result<std::vector<ScopedTile>> tiles = parse_tiles(addresses);
  if (!tiles) return tiles.error();
  if (static_cast<std::int64_t>(held_.size() + tiles->size()) > service_.limits.max_held_addresses) {
    return Error{ErrorCode::too_large, "a connection may hold " + std::to_string(service_.limits.max_held_addresses) +
                                           " addresses; name those near the camera, and discard the rest"};
  }
  for (const ScopedTile& tile : *tiles) held_.insert(tile, true);
  pipeline_.drop([&](const Transfer& transfer) {
    const std::optional<Transfer::Item>& item = transfer.item;
    return item && !item->announced && held_.contains(item->place.scope, item->place.tile);
  });
  return std::nullopt;
}

Failure Views::discard(const std::vector<std::string>& addresses) {
  const Result<std::vector<ScopedTile>> tiles = parse_tiles(addresses);
  if (!tiles) return tiles.error();
  for (const ScopedTile& tile : *tiles) {
    if (!held_.erase(tile)) continue;
    for (auto& [number, view] : views_) {
      if (view.camera.body != tile.scope || !view.selection.contains(tile.tile)) continue;
      // It is needed after all, and may be the parent of what is about to go.
      drop_unannounced_items(number, {});
      view.cursor = 0;
      view.reported_done = false;
    }
  }
  return std::nullopt;
}

void Views::restart() {
  for (const Transfer& transfer : pipeline_.transfers()) {
    if (transfer.item && transfer.item->announced) held_.erase(transfer.item->place);
  }
  pipeline_.drop([](const Transfer& transfer) { return transfer.item.has_value(); });
  for (auto& [number, view] : views_) {
    service_.scheduler.cancel(view.selecting);
    // The old slot has the old ground's bounds, and a worker may still be filling it.
    view.slot = std::make_shared<SelectionSlot>();
    view.cursor = 0;
    view.reported_done = false;
    begin_selection(view);
  }
}

void Views::begin_selection(View& view) {
  view.is_stale = false;
  // One priority for all, so that a camera that keeps moving cannot shut the connection's other views out.
  const Claim claim = slot_.claim(Lane::selection, 0);
  view.selecting = service_.scheduler.submit(selection_work(edition_->universe, view.camera, view.slot), claim, inbox_);
}

bool Views::receive(const Inbox::Entry& finished) {
  const auto found = std::find_if(views_.begin(), views_.end(),
                                  [&](const auto& entry) { return entry.second.selecting == finished.ticket; });
  if (found == views_.end()) return false;
  View& view = found->second;
  view.selecting = 0;
  if (!finished.outcome) {
    outbox_.push_error(finished.outcome.error(), std::nullopt, found->first);
    close(found->first);
    return true;
  }
  adopt_selection(view);
  if (view.is_stale) begin_selection(view);
  return true;
}

void Views::adopt_selection(View& view) {
  const Selection old = std::exchange(view.selection, std::move(view.slot->selection));
  view.cursor = 0;
  drop_unannounced_items(view.camera.view, view.selection);

  // After a reconnection, what the client has brought may be for a view that has not yet selected.
  const bool awaits_another = std::any_of(views_.begin(), views_.end(), [&](const auto& entry) {
    const View& other = entry.second;
    return other.camera.body == view.camera.body && other.selecting != 0 && other.selection.sorted.empty();
  });
  std::vector<Tile> candidates = awaits_another ? std::vector<Tile>() : held_.take_news(view.camera.body);
  std::erase_if(candidates, [&](Tile tile) { return old.contains(tile); });
  std::set_difference(old.sorted.begin(), old.sorted.end(), view.selection.sorted.begin(), view.selection.sorted.end(),
                      std::back_inserter(candidates));
  advise_drops(view.camera.view, view.camera.body, candidates);

  // A client that never discards would grow the set without end. What is forgotten is merely sent again.
  if (std::ssize(held_) > service_.limits.max_held_addresses) {
    held_.keep_only([&](const std::string& scope, Tile tile) { return is_needed(scope, tile); });
  }
}

void Views::drop_unannounced_items(std::uint32_t number, const Selection& kept) {
  pipeline_.drop([&](const Transfer& transfer) {
    return is_item_of(number)(transfer) && !transfer.item->announced && !kept.contains(transfer.item->place.tile);
  });
}

void Views::advise_drops(std::uint32_t number, const std::string& scope, const std::vector<Tile>& candidates) {
  ViewDropMessage drop{number, {}};
  std::size_t bytes = kDropEnvelopeBytes;
  for (const Tile& tile : candidates) {
    if (!held_.contains(scope, tile) || is_needed(scope, tile)) continue;
    if (const Transfer* going = transfer_of(scope, tile); going && going->item->announced) {
      late_drops_[going->id] = {number, going->item->place};
      continue;
    }
    std::string address = address_of(scope, tile);
    if (bytes + address.size() + kDropPunctuationBytes > outbox_.max_message_bytes) {
      outbox_.push(drop);
      drop.addresses.clear();
      bytes = kDropEnvelopeBytes;
    }
    bytes += address.size() + kDropPunctuationBytes;
    drop.addresses.push_back(std::move(address));
  }
  if (!drop.addresses.empty()) outbox_.push(drop);
}

const Transfer* Views::transfer_of(const std::string& scope, Tile tile) const {
  const std::vector<Transfer>& transfers = pipeline_.transfers();
  const auto found = std::find_if(transfers.begin(), transfers.end(), [&](const Transfer& transfer) {
    return transfer.item && transfer.item->place.tile == tile && transfer.item->place.scope == scope;
  });
  return found != transfers.end() ? &*found : nullptr;
}

bool Views::is_needed(const std::string& scope, Tile tile) const {
  return std::any_of(views_.begin(), views_.end(), [&](const auto& entry) {
    return entry.second.camera.body == scope && entry.second.selection.contains(tile);
  });
}

bool Views::has_next_item(View& view) {
  for (; view.cursor < view.selection.by_need.size(); ++view.cursor) {
    const Tile tile = view.selection.by_need[view.cursor];
    const Transfer* going = transfer_of(view.camera.body, tile);
    // Another view's item is waited for: it may yet be dropped, and its children must not pass it.
    if (going && going->item->view != view.camera.view) return false;
    if (!going && !held_.contains(view.camera.body, tile)) return true;
  }
  return false;
}

std::optional<Views::Offer> Views::offer() {
  const View* best = nullptr;
  const auto rank = [](const View& view) { return std::pair(-std::int64_t{view.camera.priority}, view.last_turn); };
  for (auto& [number, view] : views_) {
    if (has_next_item(view) && (!best || rank(view) < rank(*best))) best = &view;
  }
  return best ? std::optional(Offer{best->camera.view, best->camera.priority}) : std::nullopt;
}

void Views::start(const Offer& offer) {
  View& view = views_.at(offer.view);
  view.last_turn = ++turns_;
  const std::string& scope = view.camera.body;
  const Tile tile = view.selection.by_need[view.cursor++];
  if (!scope.empty() && ground_item_of(tile).part == PatchPart::patch) {
    for (const Layer layer : view.camera.layers) pipeline_.expect(layer);
  }
  Transfer transfer;
  transfer.priority = offer.priority;
  transfer.item = Transfer::Item{offer.view, {scope, tile}};
  const bool has_encodings = !scope.empty() && ground_item_of(tile).part != PatchPart::props;
  pipeline_.start(std::move(transfer), address_of(scope, tile), has_encodings ? view.camera.encoding : Encoding::raw);
}

void Views::announce(Transfer& transfer) {
  Transfer::Item& item = *transfer.item;
  item.announced = true;
  held_.insert(item.place, false);
  outbox_.push(ViewItemMessage{item.view, transfer.id, address_of(item.place.scope, item.place.tile)});
}

void Views::report_done() {
  for (const auto& [id, item] : std::exchange(late_drops_, {}))
    advise_drops(item.view, item.place.scope, {item.place.tile});
  const std::vector<Transfer>& transfers = pipeline_.transfers();
  for (auto& [number, view] : views_) {
    if (view.reported_done || view.selecting != 0 || view.cursor < view.selection.by_need.size()) continue;
    if (std::any_of(transfers.begin(), transfers.end(), is_item_of(number))) continue;
    view.reported_done = true;
    outbox_.push(ViewDoneMessage{number, view.camera.sequence, view.selection.complete});
  }
}

std::size_t Views::memory_bytes() const {
  std::size_t bytes = held_.memory_bytes();
  for (const auto& [number, view] : views_) bytes += view.selection.sorted.size() * kSelectedTileBytes;
  return bytes;
}

}  // namespace orrery::server
