// One tick of a room: which intents enter it, storing them, and telling everyone.
#include <algorithm>
#include <cassert>
#include <set>
#include <utility>

#include "procedural/base/text.h"
#include "server/core/log.h"
#include "server/rooms/room.h"
#include "server/rooms/rules/admission.h"

namespace orrery::server {
namespace {

constexpr sim::Tick kAbsenceCheckTicks = sim::kTicksPerSecond;

// Chat, or a change of data, leaves an autopilot at work.
bool takes_over_from_bot(const sim::Intent& intent) {
  const sim::Action& action = intent.action;
  return !std::holds_alternative<sim::Set>(action) && !std::holds_alternative<sim::Event>(action) &&
         !std::holds_alternative<sim::Edit>(action);
}

const std::string* recipient_of(const sim::Intent& intent) {
  const auto* event = std::get_if<sim::Event>(&intent.action);
  return event && !event->to.empty() ? &event->to : nullptr;
}

}  // namespace

struct Room::Step {
  Admission admission;
  std::vector<Proposal> accepted = {};
  std::vector<TickIntent> lines = {};
};

Failure Room::run_tick() {
  const sim::Tick tick = world_.now();
  Step step = {{world_, service_.limits, rules_, owners_, shares_}};
  // Bots go first, so that an owner who takes over has the last word. But one plans only from the state that the
  // intents before its order leave.
  std::set<std::string> held;
  for (const Proposal& earlier : waiting_) held.insert(earlier.later_bots.begin(), earlier.later_bots.end());
  for (auto& [owner, intent] : bots_.act(world_, held))
    admit(step, {Proposal::Source::bot, owner, {std::move(intent)}});
  if (tick % kAbsenceCheckTicks == 0) stop_unattended(step);
  admit_waiting(step);
  halt_over_budget(step);
  store_intents(step);
  // What acts is exactly what was stored.
  assert(step.accepted.empty() || step.admission.batch().intents().size() == step.lines.size());
  if (Failure failure = step.accepted.empty() ? world_.tick() : world_.tick(std::move(step.admission.batch())))
    return failure;

  assert(world_.now() == tick + 1 && owners_.entities() == std::ssize(world_.entities()));
  const bool is_hashed = world_.now() % kHashIntervalTicks == 0;
  if (is_hashed && !start_) unwritten_hashes_.push_back({world_.now(), {}, snapshot().hash});
  subscribers_.send_tick(tick, step.lines, is_hashed ? std::string_view(snapshot().hash) : std::string_view());
  service_.metrics.count(RoomCount::ticks);
  bots_.answer_finished(tick);
  if (!step.accepted.empty()) {
    subscribers_.send_holdings(owners_.keep_changes(), owners_);
    for (const Proposal& proposal : step.accepted) conclude(proposal, tick);
    service_.metrics.count(RoomCount::intents, std::ssize(step.lines));
    report_entities();
  }
  send_new_asks(waiting_, world_);
  return std::nullopt;
}

void Room::admit(Step& step, Proposal proposal) {
  // Looked up first, since a later intent of the proposal may despawn the recipient.
  std::vector<std::string> recipients;
  for (const sim::Intent& intent : proposal.intents)
    recipients.push_back(recipient_of(intent) ? owners_.owner_of(*recipient_of(intent)) : "");
  if (const Failure refusal = step.admission.admit(proposal)) return refuse(proposal, *refusal);
  for (std::size_t i = 0; i < proposal.intents.size(); ++i) {
    const sim::Intent& intent = proposal.intents[i];
    TickIntent line = {sim::intent_text(intent), std::holds_alternative<sim::Event>(intent.action)};
    if (const std::string* to = recipient_of(intent)) {
      line.only_for.insert(recipients[i].empty() ? owners_.owner_of(*to) : recipients[i]);
      if (proposal.is_by_player(i)) line.only_for.insert(proposal.owner);
    }
    step.lines.push_back(std::move(line));
  }
  step.accepted.push_back(std::move(proposal));
}

void Room::admit_waiting(Step& step) {
  // A player's later intents wait behind its ask. That keeps their order, and lets the authority decide each on the
  // outcome of the one before.
  std::set<std::string> held_owners;
  for (Proposal& proposal : std::exchange(waiting_, {})) {
    const bool is_new = proposal.source == Proposal::Source::player && !proposal.ask;
    if (is_new && (held_owners.contains(proposal.owner) || !budget_.has_credit(proposal.tenant(), world_.now()))) {
      waiting_.push_back(std::move(proposal));
      continue;
    }
    Failure refusal = is_new ? budget_.charge(proposal.tenant(), proposal.intents.front(), world_) : Failure();
    if (is_new && !refusal && lists_intent(rules_.ask, proposal.intents.front())) {
      Result<sim::Intent> completed = step.admission.try_out(proposal);
      const sim::Tick deadline = world_.now() + 1 + rules_.ask_timeout_ms * sim::kTicksPerSecond / kRoomMsPerS;
      refusal = completed ? authority_.open_ask(proposal, *std::move(completed), deadline) : completed.error();
    }
    const bool is_pending = proposal.ask && !proposal.ask->verdict_id;
    if (is_pending) refusal = authority_.check_pending(*proposal.ask, world_.now());
    if (refusal) {
      refuse(proposal, *refusal);
    } else if (is_pending) {
      held_owners.insert(proposal.owner);
      waiting_.push_back(std::move(proposal));
    } else {
      admit(step, std::move(proposal));
    }
  }
}

void Room::stop_unattended(Step& step) {
  const auto is_attended = [&](const std::string& entity) {
    return bots_.steers(entity) || subscribers_.is_present(owners_.owner_of(entity));
  };
  const auto wait_ticks = static_cast<sim::Tick>(rules_.absent_stop_s * sim::kTicksPerSecond);
  for (sim::Intent& intent : absent_.stops(world_, wait_ticks, is_attended))
    admit(step, {Proposal::Source::room, owners_.owner_of(intent.entity), {intent}});
}

void Room::halt_over_budget(Step& step) {
  const std::vector<std::string> ids = entities_over_budget(world_, step.admission.batch(), owners_, service_.limits);
  for (const std::string& id : ids)
    admit(step, {Proposal::Source::room, owners_.owner_of(id), {{world_.now(), id, sim::Halt{}}}});
  if (ids.empty() || world_.now() < next_halt_warning_tick_) return;
  next_halt_warning_tick_ = world_.now() + kStoreIntervalTicks;
  log_warning("the room " + in_quotes(name_) + " halted " + in_quotes(ids.front()) + " of " +
              in_quotes(owners_.owner_of(ids.front())) + " and " + std::to_string(ids.size() - 1) +
              " more, to stay within max_owner_work and max_room_work");
}

void Room::store_intents(Step& step) {
  if (step.accepted.empty()) return store_bots();
  LogEntry entry{world_.now(), {}, {}};
  for (const TickIntent& line : step.lines) entry.intents.append(line.text).push_back('\n');
  const Failure failure =
      write({std::nullopt, {std::move(entry)}, owners_.changes(), std::nullopt, step.accepted.front().tenant()});
  if (!failure) return;
  owners_.undo_changes();
  step.lines.clear();
  for (const Proposal& proposal : std::exchange(step.accepted, {})) {
    step.admission.refund(proposal);
    refuse(proposal, *failure);
  }
}

void Room::conclude(const Proposal& proposal, sim::Tick tick) {
  for (const sim::Intent& intent : proposal.intents) {
    subscribers_.note_change(intent);
    if (proposal.source == Proposal::Source::bot || !takes_over_from_bot(intent) ||
        std::ranges::find(proposal.later_bots, intent.entity) != proposal.later_bots.end()) {
      continue;
    }
    const bool is_halted = proposal.source == Proposal::Source::room;
    bots_.stop(intent.entity,
               {ErrorCode::cancelled, is_halted ? "the room has halted it" : "its owner has taken over"});
  }
  if (proposal.member) proposal.member->acknowledge(proposal.id, tick);
  if (proposal.ask) proposal.ask->authority->acknowledge(*proposal.ask->verdict_id, tick);
}

void Room::refuse(const Proposal& proposal, const Error& error) {
  if (proposal.member) proposal.member->refuse(error, proposal.id);
  if (proposal.ask && proposal.ask->verdict_id) proposal.ask->authority->refuse(error, proposal.ask->verdict_id);
  if (proposal.source == Proposal::Source::bot) bots_.stop(proposal.intents.front().entity, error);
}

}  // namespace orrery::server
