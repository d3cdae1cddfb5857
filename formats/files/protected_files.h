// The files that no output may replace: what this process has read, what it is writing, rooms' databases, read-only
// files and broken links.
//
// Readers and writers report here by themselves, so a new input or output is covered with no list to keep up.
#pragma once

#include <string>

#include "procedural/base/result.h"

namespace orrery {

// For the rest of the process. text_file.h does this for what it reads.
void protect_input(const std::string& path);
// Until it is released. AtomicFile does both.
void protect_output(const std::string& path);
void release_output(const std::string& path);

// Whether two paths lead to one regular file, which need not exist yet, by any spelling or link.
bool same_file(const std::string& first, const std::string& second);

// Root may write to anything, but whoever took away every write permission meant it.
bool is_marked_read_only(const std::string& path);

// Refuses a path that leads to a protected file. `superseded` is the one input, if any, that this output is meant to
// replace.
Failure check_replaceable(const std::string& path, const std::string& superseded = "");

}  // namespace orrery
