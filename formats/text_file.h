// Reads a text file as people's programs save it.
#pragma once

#include <cstddef>
#include <string>

#include "procedural/base/result.h"

namespace orrery {

// Gives UTF-8 with no byte-order mark. The file may be compressed with gzip; the limit is on what that unpacks to.
Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes);

// From UTF-8, UTF-16 or UTF-32, with or without a mark. Bytes that are none of them are taken as Windows-1252.
Result<std::string> decode_text(std::string bytes);

}  // namespace orrery
