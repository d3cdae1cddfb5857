// Writes a file so that it is either whole or untouched.
#pragma once

#include <string>
#include <string_view>

#include "procedural/base/result.h"

namespace orrery {

// Writes beside `path` and renames over it. A path that is a device or a pipe, such as /dev/stdout, is written
// directly.
Failure write_file_atomically(const std::string& path, std::string_view bytes);

// Says early whether that would fail for want of a folder or a permission, before long work is spent.
Failure check_writable(const std::string& path);

}  // namespace orrery
