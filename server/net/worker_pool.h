// The threads that run the scheduler's jobs. Nothing is generated on any other.
#pragma once

#include <thread>
#include <vector>

#include "server/core/metrics.h"
#include "server/core/scheduler.h"

namespace orrery::server {

class WorkerPool {
 public:
  WorkerPool(Scheduler& scheduler, Metrics& metrics) : scheduler_(scheduler), metrics_(metrics) {}
  ~WorkerPool() { stop(); }

  void add_workers(Lane lane, int count);
  // Waits for the jobs that are running. Searches are told to end.
  void stop();

 private:
  Scheduler& scheduler_;
  Metrics& metrics_;
  std::vector<std::thread> threads_;
};

}  // namespace orrery::server
