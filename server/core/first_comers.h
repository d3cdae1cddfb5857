// Lets the first thread that comes with a name go ahead alone, and the others follow once it has finished. So a body's
// sketch is drawn once, and not by every worker that has one of its patches.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace orrery::server {

class FirstComers {
 public:
  template <typename Work>
  auto run(const std::string& name, const Work& work) {
    std::unique_lock lock(mutex_);
    const auto [place, is_first] = running_.try_emplace(name, std::make_shared<bool>(false));
    const std::shared_ptr<bool> is_done = place->second;
    if (!is_first) finished_.wait(lock, [&] { return *is_done; });
    lock.unlock();

    // However the work ends.
    const auto finish = [this, &name](bool* done) {
      const std::lock_guard guard(mutex_);
      *done = true;
      running_.erase(name);
      finished_.notify_all();
    };
    const std::unique_ptr<bool, decltype(finish)> finishing(is_first ? is_done.get() : nullptr, finish);
    return work();
  }

 private:
  std::mutex mutex_;
  std::condition_variable finished_;
  std::map<std::string, std::shared_ptr<bool>> running_;
};

}  // namespace orrery::server
