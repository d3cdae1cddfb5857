// Turns requests into jobs, and hands the jobs to workers in a fair order. Safe across threads; it starts none itself.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "procedural/search/query.h"
#include "server/core/cache.h"
#include "server/core/fair_queue.h"
#include "server/core/inbox.h"
#include "server/core/lane.h"

namespace orrery::server {

// Makes the content of several keys at once, for little more than the cost of one.
struct Pass {
  std::string key;  // Requests for any of its parts share a job.
  // Gives the raw form of each. It runs on a worker.
  std::function<Result<std::vector<SharedContent>>(std::span<const std::string> keys)> make;
  // Other parts that the asker will soon want. If the pass runs, it makes them for the cache.
  std::vector<std::string> expected = {};
};

struct Work {
  // Requests with one key share a job and a place in the cache. An empty key shares neither.
  std::string key;
  // Gives the raw form. It runs on a worker, and is told to stop once nobody waits for it.
  std::function<Outcome(const ShouldStop&)> make;
  Encoding encoding = Encoding::raw;
  Lane lane = Lane::content;
  std::optional<Pass> pass = {};  // In place of `make`.
  // Content of a body whose sketch must be drawn first. It runs in the lane of sketches, so that a flood of such work
  // holds up no content of other bodies.
  bool needs_sketch = false;
};

class Scheduler {
  struct Job;

 public:
  struct Turn {
    std::shared_ptr<Job> job;
    std::shared_ptr<Account> payer;
    double waited_s = 0;
  };

  // The first cap holds in the lanes of selections and searches.
  Scheduler(Cache& cache, int max_long_jobs_running_per_client, int max_sketches_running_per_client = 1);

  // One entry comes to `inbox`, unless the request is cancelled first.
  Ticket submit(Work work, Claim claim, std::shared_ptr<Inbox> inbox);
  // Both do nothing to a request that has ended.
  void cancel(Ticket ticket);
  void set_priority(Ticket ticket, std::int32_t priority);

  // A worker takes a turn, runs it, and reports how long that took. `wait_for_turn` gives nothing after `stop`.
  std::optional<Turn> take_turn(Lane lane);
  std::optional<Turn> wait_for_turn(Lane lane);
  void run(const Turn& turn);
  void end_turn(const Turn& turn, std::int64_t cost_us);
  void stop();

  std::size_t open_requests() const;
  // The jobs that no worker has taken yet, by lane.
  std::array<std::int64_t, kLaneCount> queue_depths() const;

 private:
  using FormName = std::pair<std::string, Encoding>;  // A key, and the encoding that it is wanted in.
  using Forms = std::map<FormName, SharedContent>;
  struct Request {
    std::shared_ptr<Job> job;
    Claim claim;
    std::shared_ptr<const FormName> form;  // Shared, so that a worker can read it outside the lock.
    std::shared_ptr<Inbox> inbox;
  };
  using JobsByKey = std::unordered_map<std::string_view, std::shared_ptr<Job>>;
  struct Queue {
    FairQueue order;
    std::condition_variable has_work;
  };

  Queue& queue_of(Lane lane) { return queues_[static_cast<std::size_t>(lane)]; }
  std::optional<Turn> next_turn(Lane lane);
  bool find_source(const FormName& name, Forms& forms) const;
  Failure make_raw(Job& job, std::span<const std::string> keys, Forms& forms) const;
  Failure make_forms(Job& job, std::set<FormName> wanted, const std::set<FormName>& expected, Forms& forms);
  // Gives the entry, to be freed outside the lock.
  JobsByKey::node_type stop_sharing(const Job& job);

  Cache& cache_;
  mutable std::mutex mutex_;
  std::array<Queue, kLaneCount> queues_;
  std::unordered_map<Ticket, Request> requests_;
  JobsByKey jobs_by_key_;
  std::array<std::int64_t, kLaneCount> depths_{};
  Ticket last_ticket_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace orrery::server
