// A bounded amount that many threads draw on: connections, open gets, bytes.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace orrery::server {

class Budget {
 public:
  explicit Budget(std::int64_t limit) : limit_(limit) {}

  std::int64_t limit() const { return limit_; }
  std::int64_t used() const { return used_.load(std::memory_order_relaxed); }
  bool is_spent() const { return used() >= limit_; }
  // The last eighth is kept for those who have asked for little, so that the greedy meet the limit first.
  bool is_low() const { return used() >= limit_ - limit_ / 8; }

 private:
  friend class Charge;

  std::int64_t limit_;
  std::atomic<std::int64_t> used_ = 0;
};

// One holder's part of a budget, given back when it goes. The budget must outlive it.
class Charge {
 public:
  Charge() = default;
  explicit Charge(Budget& budget, std::int64_t amount = 0) : budget_(&budget) { set(amount); }
  Charge(Charge&& other) noexcept : budget_(other.budget_), amount_(std::exchange(other.amount_, 0)) {}
  Charge& operator=(Charge&& other) noexcept {
    set(0);
    budget_ = other.budget_;
    amount_ = std::exchange(other.amount_, 0);
    return *this;
  }
  ~Charge() { set(0); }

  void set(std::int64_t amount) {
    if (amount != amount_) budget_->used_.fetch_add(amount - amount_, std::memory_order_relaxed);
    amount_ = amount;
  }

 private:
  Budget* budget_ = nullptr;
  std::int64_t amount_ = 0;
};

}  // namespace orrery::server
