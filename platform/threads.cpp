#include "platform/threads.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

namespace orrery::platform {

void name_this_thread(const char* name) { ::pthread_setname_np(::pthread_self(), name); }

void lower_this_threads_priority(int niceness) {
  const auto thread = static_cast<id_t>(::gettid());
  ::setpriority(PRIO_PROCESS, thread, ::getpriority(PRIO_PROCESS, thread) + niceness);
}

int open_bell() { return ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); }

void ring_bell(int bell) { ::eventfd_write(bell, 1); }

}  // namespace orrery::platform
