// Standard input, a line at a time and in bounded memory.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace orrery::cli {

class LineInput {
 public:
  // A line is cut after `max_line_bytes`. `before_waiting` is called whenever no input is ready, so that the answers to
  // earlier lines can go out to a caller who waits for them.
  LineInput(std::size_t max_line_bytes, std::function<void()> before_waiting);

  // The next line that is not blank, without a byte-order mark or white space at its ends.
  std::optional<std::string> next();
  std::size_t line_number() const { return line_number_; }

 private:
  bool fill();

  std::size_t max_line_bytes_;
  std::function<void()> before_waiting_;
  std::string buffer_;
  std::size_t offset_ = 0;
  std::size_t line_number_ = 0;
  bool after_return_ = false;
  bool ended_ = false;
};

}  // namespace orrery::cli
