// Reads a text file as people's programs save it.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "procedural/base/result.h"

namespace orrery {

// Gives UTF-8 with no byte-order mark. The file may be compressed with gzip; the limit is on what that unpacks to.
Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes);

// From UTF-8, UTF-16 or UTF-32, with or without a mark. Bytes that are none of them are taken as Windows-1252.
Result<std::string> decode_text(std::string bytes);

// The same for a file of any length, a piece at a time. Its encoding is judged from the first piece, and bytes of a
// single-byte encoding pass as they are. The path "-" is standard input.
class TextStream {
 public:
  static Result<std::shared_ptr<TextStream>> open(const std::string& path);
  virtual ~TextStream() = default;

  // Empty at the end. It lasts until the next call. An error does not name the file.
  virtual Result<std::string_view> next() = 0;
};

}  // namespace orrery
