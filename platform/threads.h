// What std::thread cannot do.
#pragma once

namespace orrery::platform {

// Both act on the thread that calls them.
//
// For top and debuggers. Linux takes at most 15 characters.
void name_this_thread(const char* name);
// Each step of niceness costs the thread about a fifth of its share of a busy core.
void lower_this_threads_priority(int niceness);

// A descriptor by which one thread wakes another that waits for sockets, or -1. Once it has been rung it is readable,
// until eight bytes are read from it.
int open_bell();
void ring_bell(int bell);

}  // namespace orrery::platform
