#include "server/net/event_loop.h"

#include <string>

#include "server/core/log.h"

namespace orrery::server {

void spawn(const Executor& executor, Task<> task) {
  asio::co_spawn(executor, std::move(task), [](const std::exception_ptr& thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const std::exception& error) {
      log_error(std::string("a connection failed: ") + error.what());
    }
  });
}

}  // namespace orrery::server
