#include "server/rooms/member.h"

#include <numeric>

namespace orrery::server {
namespace {

// An empty tick's text is far smaller than what holds it.
constexpr std::int64_t kLetterOverheadBytes = 128;

std::int64_t weight_of(const Member::Letter& letter) {
  return kLetterOverheadBytes + std::ssize(letter.content->bytes);
}

}  // namespace

void Member::send(Letter::Kind kind, SharedContent content) { put({kind, std::move(content)}, std::nullopt); }

void Member::acknowledge(std::uint32_t id, sim::Tick tick) {
  answer(Json::object({{"id", id}, {"tick", tick}, {"type", "ack"}}).canonical());
}

void Member::refuse(const Error& error, std::optional<std::uint32_t> intent_id) {
  if (intent_id) metrics_.count(RoomCount::refused_intents);
  send(Letter::Kind::answer, error_text(error, intent_id));
}

void Member::dismiss(const Dismissal& dismissal) {
  if (!is_dismissed()) put({Letter::Kind::news, error_text(dismissal.error, std::nullopt)}, dismissal.frame());
}

SharedContent Member::error_text(const Error& error, std::optional<std::uint32_t> id) {
  metrics_.count_error(error.code);
  return share(write_server_message(ErrorMessage{id, error, retry_after_ms_for(error.code), std::nullopt}));
}

void Member::put(Letter letter, std::optional<OutgoingClose> close) {
  std::unique_lock lock(mutex_);
  if (is_dismissed_) return;
  is_dismissed_ = close.has_value();
  close_ = std::move(close);
  count_bytes(letter.kind, weight_of(letter));
  letters_.push_back(std::move(letter));
  const bool was_empty = letters_.size() == 1;
  lock.unlock();
  if (was_empty) wake_();
}

std::variant<std::monostate, Member::Letter, OutgoingClose> Member::take() {
  const std::lock_guard lock(mutex_);
  if (letters_.empty()) {
    if (close_) return *std::exchange(close_, std::nullopt);
    return std::monostate{};
  }
  Letter letter = std::move(letters_.front());
  letters_.pop_front();
  count_bytes(letter.kind, -weight_of(letter));
  return letter;
}

bool Member::is_dismissed() const {
  const std::lock_guard lock(mutex_);
  return is_dismissed_;
}

void Member::count_bytes(Letter::Kind kind, std::int64_t change) {
  bytes_by_kind_[static_cast<std::size_t>(kind)] += change;
  charge_.set(std::accumulate(bytes_by_kind_.begin(), bytes_by_kind_.end(), std::int64_t{0}));
}

std::int64_t Member::tick_bytes() const {
  const std::lock_guard lock(mutex_);
  return bytes_of(Letter::Kind::tick);
}

bool Member::has_caught_up() const {
  const std::lock_guard lock(mutex_);
  return bytes_of(Letter::Kind::tick) + bytes_of(Letter::Kind::snapshot) == 0;
}

}  // namespace orrery::server
