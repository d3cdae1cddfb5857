// A connection's view subscriptions: what each camera needs, less what the client holds, fed into the pipeline.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "server/stream/outbox.h"
#include "server/stream/pipeline.h"
#include "server/stream/selection.h"

namespace orrery::server {

class Views {
 public:
  Views(Service& service, const SharedEdition& edition, const ConnectionSlot& slot, std::shared_ptr<Inbox> inbox,
        Pipeline& pipeline, Outbox& outbox)
      : service_(service),
        edition_(edition),
        slot_(slot),
        inbox_(std::move(inbox)),
        pipeline_(pipeline),
        outbox_(outbox) {}
  ~Views();
  Views(const Views&) = delete;
  Views& operator=(const Views&) = delete;

  // Opens the view if it is new. A failure leaves it as it was.
  Failure move(ViewMessage camera);
  void close(std::uint32_t number);
  // A failure changes nothing.
  Failure hold(const std::vector<std::string>& addresses);
  Failure discard(const std::vector<std::string>& addresses);
  // After a reload: gives up every item that has not ended, and selects afresh. What the client holds still counts as
  // held, until it discards what has changed.
  void restart();

  // Takes in a worker's outcome, and gives whether it was a selection.
  bool receive(const Inbox::Entry& finished);

  // The view whose turn it is to start an item, if any has one.
  struct Offer {
    std::uint32_t view = 0;
    std::int32_t priority = 0;
  };
  std::optional<Offer> offer();
  void start(const Offer& offer);
  // Tells the client of an item whose first piece is about to go.
  void announce(Transfer& transfer);
  // Tells the client of each item that has ended and is no longer needed, and of each view with nothing left to send.
  void report_done();

  std::size_t memory_bytes() const;

 private:
  struct View {
    ViewMessage camera;     // The latest.
    bool is_stale = false;  // The camera has moved since the last selection began.
    Ticket selecting = 0;
    std::shared_ptr<SelectionSlot> slot = std::make_shared<SelectionSlot>();
    Selection selection;
    std::size_t cursor = 0;  // All that the selection lists before it is held, or is in the pipeline.
    std::uint64_t last_turn = 0;
    bool reported_done = false;
  };

  void begin_selection(View& view);
  void adopt_selection(View& view);
  void drop_unannounced_items(std::uint32_t number, const Selection& kept);
  void advise_drops(std::uint32_t number, const std::string& scope, const std::vector<Tile>& candidates);
  const Transfer* transfer_of(const std::string& scope, Tile tile) const;
  bool is_needed(const std::string& scope, Tile tile) const;
  bool has_next_item(View& view);

  Service& service_;
  const SharedEdition& edition_;
  const ConnectionSlot& slot_;
  std::shared_ptr<Inbox> inbox_;
  Pipeline& pipeline_;
  Outbox& outbox_;
  std::map<std::uint32_t, View> views_;
  HeldSet held_;
  // Items that no view needs, by their ids. A `view_drop` would overtake their pieces, so it waits for the last.
  std::map<std::uint32_t, Transfer::Item> late_drops_;
  std::uint64_t turns_ = 0;
};

}  // namespace orrery::server
