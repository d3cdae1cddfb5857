#include "server/rooms/bots.h"

#include <iterator>
#include <utility>

#include "procedural/base/text.h"
#include "server/core/log.h"

namespace orrery::server {

void RoomBots::resume(const BotMap& stored) {
  for (const auto& [entity, bot] : stored) {
    const Result<Json> json = parse_json(bot.order);
    Result<sim::BotTask> task = json ? sim::read_bot_task(*json, "bot") : json.error();
    if (task && task->entity == entity) {
      jobs_.emplace(entity, Job{nullptr, bot.owner, {0, *std::move(task), bot.order}});
    } else {
      log_warning("dropped the stored bot of " + in_quotes(entity) + ", whose order cannot be read");
      changes_[entity] = {};
    }
  }
}

std::vector<std::string> RoomBots::entities_of(const std::string& owner) const {
  std::vector<std::string> entities;
  for (const auto& [entity, job] : jobs_) {
    if (job.owner == owner) entities.push_back(entity);
  }
  return entities;
}

void RoomBots::start(const std::shared_ptr<Member>& member, const std::string& owner, RoomRequest::Order order) {
  std::string entity = order.task.entity;
  stop(entity, {ErrorCode::cancelled, "another bot has taken over"});
  if (std::ssize(entities_of(owner)) >= kMaxBotsPerOwner) {
    const std::string limit = std::to_string(kMaxBotsPerOwner);
    return member->refuse({ErrorCode::too_large, "you have your limit of " + limit + " bots at work"}, order.id);
  }
  changes_[entity] = {owner, order.text};
  jobs_.emplace(std::move(entity), Job{member, owner, std::move(order)});
}

std::vector<RoomBots::OwnedIntent> RoomBots::act(const sim::World& world, const std::set<std::string>& held) {
  std::vector<OwnedIntent> intents;
  for (auto& [entity, job] : jobs_) {
    if (job.order.task.start > world.now() || held.contains(entity)) continue;
    for (sim::Intent& intent : job.order.task.bot->act(world)) intents.push_back({job.owner, std::move(intent)});
  }
  return intents;
}

void RoomBots::answer_finished(sim::Tick tick) {
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    const auto& [member, owner, order] = job->second;
    const sim::Bot& bot = *order.task.bot;
    if (bot.done()) changes_[job->first] = {};
    if (bot.done() && member)
      bot.failure() ? member->refuse(*bot.failure(), order.id) : member->acknowledge(order.id, tick);
    job = bot.done() ? jobs_.erase(job) : std::next(job);
  }
}

void RoomBots::plan_afresh() {
  for (auto& [entity, job] : jobs_) job.order.task = *sim::read_bot_task(*parse_json(job.order.text), "bot");
}

void RoomBots::stop(const std::string& entity, const Error& reason) {
  const auto job = jobs_.extract(entity);
  if (!job) return;
  changes_[job.key()] = {};
  if (job.mapped().member) job.mapped().member->refuse(reason, job.mapped().order.id);
}

void RoomBots::suspend_all(const Error& reason) {
  for (const auto& [entity, job] : std::exchange(jobs_, {})) {
    if (job.member) job.member->refuse(reason, job.order.id);
  }
}

}  // namespace orrery::server
