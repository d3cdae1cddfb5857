#include "server/core/scheduler.h"

#include <algorithm>
#include <cassert>
#include <exception>
#include <iterator>
#include <limits>
#include <set>
#include <vector>

#include "procedural/terrain/heightmaps/raster_tiles.h"
#include "server/core/log.h"
#include "server/core/stopwatch.h"

namespace orrery::server {

namespace {

const std::string& job_key_of(const Work& work) { return work.pass ? work.pass->key : work.key; }

Encoding other_than(Encoding encoding) { return encoding == Encoding::raw ? Encoding::packed : Encoding::raw; }

// An entry that a container of this type can take without allocating.
template <typename Container, typename... Arguments>
typename Container::node_type node_for(Arguments&&... arguments) {
  Container container;
  return container.extract(container.emplace(std::forward<Arguments>(arguments)...).first);
}

}  // namespace

struct Scheduler::Job {
  Work work;
  std::set<Ticket> tickets;
  std::set<FormName> expected;
  Stopwatch age;
  bool started = false;
  std::atomic<bool> abandoned = false;
};

Scheduler::Scheduler(Cache& cache, int max_long_jobs_running_per_client, int max_sketches_running_per_client)
    : cache_(cache),
      queues_{{{FairQueue(std::numeric_limits<int>::max()), {}},
               {FairQueue(max_long_jobs_running_per_client), {}},
               {FairQueue(max_long_jobs_running_per_client), {}},
               {FairQueue(max_sketches_running_per_client), {}}}} {}

Ticket Scheduler::submit(Work work, Claim claim, std::shared_ptr<Inbox> inbox) {
  assert((work.make || work.pass) && claim.account && inbox);
  // Every thread shares the lock, so all that can be is made before it is taken, and freed after.
  const auto form = std::make_shared<const FormName>(work.key, work.encoding);
  std::set<FormName> expected;
  if (work.pass) {
    for (std::string& key : std::exchange(work.pass->expected, {})) expected.emplace(std::move(key), work.encoding);
  }
  if (work.needs_sketch) work.lane = Lane::sketch;
  const auto new_job = std::make_shared<Job>();
  new_job->work = std::move(work);
  auto job_node =
      new_job->work.key.empty() ? JobsByKey::node_type() : node_for<JobsByKey>(job_key_of(new_job->work), new_job);
  auto ticket_node = node_for<std::set<Ticket>>();
  auto request_node = node_for<decltype(requests_)>(0, Request{new_job, std::move(claim), form, std::move(inbox)});
  Request& request = request_node.mapped();

  std::unique_lock lock(mutex_);
  const auto sharing = jobs_by_key_.insert(std::move(job_node));
  if (sharing.node) request.job = sharing.position->second;
  Job& job = *request.job;
  assert(!job.abandoned);
  if (!sharing.node) ++depths_[static_cast<std::size_t>(job.work.lane)];
  job.expected.merge(expected);
  // A job that is joined stays in its lane, even if its sketch has been drawn since.
  Queue& queue = queue_of(job.work.lane);
  if (job.work.lane == Lane::sketch) request.claim.account = request.claim.sketch_account;
  const Ticket ticket = ++last_ticket_;
  ticket_node.value() = request_node.key() = ticket;
  job.tickets.insert(std::move(ticket_node));
  // A shared job stands in each asker's line, and starts at whichever turn comes first.
  if (!job.started) queue.order.push(ticket, request.claim);
  requests_.insert(std::move(request_node));
  lock.unlock();
  queue.has_work.notify_one();
  return ticket;
}

void Scheduler::cancel(Ticket ticket) {
  const std::lock_guard lock(mutex_);
  const auto found = requests_.find(ticket);
  if (found == requests_.end()) return;
  Job& job = *found->second.job;
  if (!job.started) queue_of(job.work.lane).order.erase(ticket, found->second.claim);
  assert(job.tickets.contains(ticket));
  job.tickets.erase(ticket);
  // Content that has been started is nearly done, so it is finished for the cache and for whoever asks next.
  if (job.tickets.empty() && (!job.started || job.work.lane == Lane::search)) {
    if (!job.started) --depths_[static_cast<std::size_t>(job.work.lane)];
    job.abandoned = true;
    stop_sharing(job);
  }
  requests_.erase(found);
}

void Scheduler::set_priority(Ticket ticket, std::int32_t priority) {
  const std::lock_guard lock(mutex_);
  const auto found = requests_.find(ticket);
  if (found == requests_.end() || found->second.job->started) return;
  Request& request = found->second;
  FairQueue& order = queue_of(request.job->work.lane).order;
  order.erase(ticket, request.claim);
  request.claim.priority = priority;
  order.push(ticket, request.claim);
}

std::optional<Scheduler::Turn> Scheduler::take_turn(Lane lane) {
  const std::lock_guard lock(mutex_);
  return next_turn(lane);
}

std::optional<Scheduler::Turn> Scheduler::wait_for_turn(Lane lane) {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    if (std::optional<Turn> turn = next_turn(lane)) return turn;
    queue_of(lane).has_work.wait(lock);
  }
  return std::nullopt;
}

std::optional<Scheduler::Turn> Scheduler::next_turn(Lane lane) {
  FairQueue& order = queue_of(lane).order;
  const std::optional<Ticket> first = order.front();
  if (!first) return std::nullopt;
  const Request& request = requests_.at(*first);
  assert(!request.job->started && request.job->work.lane == lane && depths_[static_cast<std::size_t>(lane)] > 0);
  order.begin_turn(request.claim);
  request.job->started = true;
  --depths_[static_cast<std::size_t>(lane)];
  for (const Ticket ticket : request.job->tickets) order.erase(ticket, requests_.at(ticket).claim);
  return Turn{request.job, request.claim.account, request.job->age.seconds()};
}

void Scheduler::run(const Turn& turn) {
  Job& job = *turn.job;
  Forms forms;
  Failure failure;

  // Nearly every job has one asker, so room for that is made outside the lock.
  std::vector<std::shared_ptr<const FormName>> lacking;
  std::vector<decltype(requests_)::node_type> ended;
  lacking.reserve(1);
  ended.reserve(1);

  // Requests may join while the job runs, and may want the other encoding or another part of its pass.
  std::unique_lock lock(mutex_);
  assert(job.started);
  while (!failure) {
    for (const Ticket ticket : job.tickets) {
      if (const auto& form = requests_.at(ticket).form; !forms.contains(*form)) lacking.push_back(form);
    }
    if (lacking.empty()) break;
    std::set<FormName> expected = std::exchange(job.expected, {});
    lock.unlock();
    std::set<FormName> wanted;
    for (const auto& form : lacking) wanted.insert(*form);
    failure = make_forms(job, std::move(wanted), std::exchange(expected, {}), forms);
    lacking.clear();
    lock.lock();
  }
  const JobsByKey::node_type unshared = stop_sharing(job);
  for (const Ticket ticket : job.tickets) ended.push_back(requests_.extract(ticket));
  lock.unlock();

  for (const auto& request : ended) {
    const SharedContent& form = forms[*request.mapped().form];
    assert(failure || (form && form->encoding == request.mapped().form->second));
    request.mapped().inbox->put({request.key(), failure ? Outcome(*failure) : Outcome(form)});
  }
}

// Whether `forms` then has the content in either encoding. Another job may have finished between the asker's look at
// the cache and its request.
bool Scheduler::find_source(const FormName& name, Forms& forms) const {
  for (const FormName& source : {name, FormName{name.first, other_than(name.second)}}) {
    if (forms.contains(source)) return true;
    if (SharedContent cached = cache_.peek(source.first, source.second)) return forms.emplace(source, cached).second;
  }
  return false;
}

Failure Scheduler::make_raw(Job& job, std::span<const std::string> keys, Forms& forms) const {
  if (!job.work.pass) {
    const MissingTiles missing;
    const Outcome made = job.work.make([&] { return job.abandoned || stopped_; });
    if (Failure failure = missing.failure()) return failure;
    if (!made) return made.error();
    forms.emplace(FormName{job.work.key, Encoding::raw}, *made);
    return std::nullopt;
  }
  const Result<std::vector<SharedContent>> made = job.work.pass->make(keys);
  if (!made) return made.error();
  for (std::size_t i = 0; i < keys.size(); ++i) forms.emplace(FormName{keys[i], Encoding::raw}, (*made)[i]);
  return std::nullopt;
}

Failure Scheduler::make_forms(Job& job, std::set<FormName> wanted, const std::set<FormName>& expected,
                              Forms& forms) try {
  std::vector<std::string> unmade;
  const auto lacks_source = [&](const FormName& name) {
    if (find_source(name, forms)) return false;
    if (std::find(unmade.begin(), unmade.end(), name.first) == unmade.end()) unmade.push_back(name.first);
    return true;
  };
  for (const FormName& name : wanted) lacks_source(name);
  if (!unmade.empty()) {
    std::copy_if(expected.begin(), expected.end(), std::inserter(wanted, wanted.end()), lacks_source);
    if (Failure failure = make_raw(job, unmade, forms)) return failure;
  }
  for (const FormName& name : wanted) {
    if (!forms.contains(name)) {
      const Outcome encoded = transcode(*forms.at({name.first, other_than(name.second)}));
      if (!encoded) return encoded.error();
      forms.emplace(name, *encoded);
    }
    if (!name.first.empty()) cache_.put(name.first, forms.at(name));
  }
  return std::nullopt;
} catch (const std::exception& error) {
  log_error(std::string("a job failed: ") + error.what());
  return Error{ErrorCode::internal, "the server failed to make this; its log has the cause"};
}

void Scheduler::end_turn(const Turn& turn, std::int64_t cost_us) {
  const std::lock_guard lock(mutex_);
  const Lane lane = turn.job->work.lane;
  queue_of(lane).order.end_turn(*turn.payer, cost_us);
  // The client may have been at its cap, with a job that an idle worker passed over.
  if (lane != Lane::content) queue_of(lane).has_work.notify_one();
}

void Scheduler::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  for (Queue& queue : queues_) queue.has_work.notify_all();
}

std::size_t Scheduler::open_requests() const {
  const std::lock_guard lock(mutex_);
  return requests_.size();
}

std::array<std::int64_t, kLaneCount> Scheduler::queue_depths() const {
  const std::lock_guard lock(mutex_);
  return depths_;
}

Scheduler::JobsByKey::node_type Scheduler::stop_sharing(const Job& job) {
  const auto found = jobs_by_key_.find(job_key_of(job.work));
  if (found == jobs_by_key_.end() || found->second.get() != &job) return {};
  return jobs_by_key_.extract(found);
}

}  // namespace orrery::server
