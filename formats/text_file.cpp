#include "formats/text_file.h"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "procedural/base/text.h"

namespace orrery {
namespace {

using namespace std::string_view_literals;

constexpr unsigned kReadBytes = 1 << 20;

Result<std::string> convert_to_utf8(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    return Error{ErrorCode::bad_message, std::string("this system cannot read ") + encoding + "; save it as UTF-8"};
  std::string text;
  std::string piece(kReadBytes, '\0');
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  for (bool stuck = false; in_left > 0 && !stuck;) {
    char* out = piece.data();
    std::size_t out_left = piece.size();
    stuck = iconv(converter, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1) && errno != E2BIG;
    text.append(piece.data(), out);
  }
  iconv_close(converter);
  if (in_left == 0) return text;
  return Error{ErrorCode::bad_message, "line " + std::to_string(1 + std::count(text.begin(), text.end(), '\n')) +
                                           " is neither UTF-8 nor " + encoding + "; save the file as UTF-8"};
}

// Looks closely only at the blocks that are not plain ASCII, each taken to the end of its last character.
bool is_utf8(std::string_view bytes) {
  constexpr std::size_t kBlockBytes = 256;
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  while (!bytes.empty()) {
    std::size_t size = std::min(bytes.size(), kBlockBytes);
    while (size < bytes.size() && (bytes[size] & 0xc0) == 0x80) ++size;
    std::array<std::uint64_t, kBlockBytes / 8> words{};
    std::memcpy(words.data(), bytes.data(), std::min(size, kBlockBytes));
    std::uint64_t bits = size > kBlockBytes ? kHighBits : 0;
    for (const std::uint64_t word : words) bits |= word;
    if ((bits & kHighBits) != 0 && find_invalid_utf8(bytes.substr(0, size))) return false;
    bytes.remove_prefix(size);
  }
  return true;
}

// Null unless it is UTF-16 or UTF-32. A file without a mark starts with ASCII, whose zero bytes tell.
const char* wide_encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xff\xfe") || (bytes.size() >= 2 && bytes[0] != '\0' && bytes[1] == '\0')) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff") || (bytes.size() >= 2 && bytes[0] == '\0' && bytes[1] != '\0')) return "UTF-16BE";
  return nullptr;
}

// zlib passes a file that is not compressed straight through.
using GzipFile = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

Failure read_fault(const GzipFile& file) {
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_OK) return std::nullopt;
  return Error{ErrorCode::bad_message,
               status == Z_ERRNO ? std::generic_category().message(errno) : "its gzip data is damaged or cut short"};
}

Error cannot_read(const std::string& path, const Error& cause) {
  return {cause.code, "cannot read " + quoted_path(path) + ": " + cause.message};
}

Error cannot_open(const std::string& path) {
  return cannot_read(path, {ErrorCode::not_found, std::generic_category().message(errno)});
}

class GzipTextStream : public TextStream {
 public:
  explicit GzipTextStream(GzipFile file) : file_(std::move(file)) {}

  Result<std::string_view> next() override {
    const bool first = std::exchange(first_, false);
    piece_.clear();
    if (const Failure failure = read(kStreamedBytes)) return *failure;
    if (first) encoding_ = wide_encoding_of(piece_);
    if (encoding_ == nullptr) return std::string_view(piece_);
    if (const Failure failure = ends_inside_pair() ? read(2) : Failure()) return *failure;
    Result<std::string> text = convert_to_utf8(std::move(piece_), encoding_);
    if (!text) return Error{ErrorCode::bad_message, std::string("it is damaged as ") + encoding_};
    piece_ = *std::move(text);
    return std::string_view(piece_);
  }

 private:
  static constexpr unsigned kStreamedBytes = 1 << 16;

  Failure read(unsigned bytes) {
    const std::size_t before = piece_.size();
    piece_.resize(before + bytes);
    piece_.resize(before + static_cast<std::size_t>(std::max(0, gzread(file_.get(), &piece_[before], bytes))));
    return read_fault(file_);
  }

  // Whether the piece ends with the first half of a UTF-16 surrogate pair.
  bool ends_inside_pair() const {
    if (piece_.size() < 2 || !std::string_view(encoding_).starts_with("UTF-16")) return false;
    return (piece_[piece_.size() - (encoding_ == "UTF-16LE"sv ? 1 : 2)] & 0xfc) == 0xd8;
  }

  GzipFile file_;
  bool first_ = true;
  const char* encoding_ = nullptr;
  std::string piece_;
};

}  // namespace

Result<std::string> decode_text(std::string bytes) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0"))
    return Error{ErrorCode::bad_message, "it is a workbook or an archive; save or unpack it as plain text"};
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  const char* encoding = wide_encoding_of(bytes);
  if (encoding == nullptr && !is_utf8(bytes)) encoding = "WINDOWS-1252";
  Result<std::string> text = encoding != nullptr ? convert_to_utf8(std::move(bytes), encoding) : std::move(bytes);
  if (!text) return text;
  if (text->starts_with(kByteOrderMark)) text->erase(0, kByteOrderMark.size());
  if (text->ends_with('\x1a')) text->pop_back();  // The end-of-file mark of DOS.
  if (text->find('\0') != std::string::npos)
    return Error{ErrorCode::bad_message, "it holds zero bytes, so it is not text"};
  return text;
}

Result<std::string> read_text_file(const std::string& path, std::size_t max_bytes) {
  const Error too_large =
      cannot_read(path, {ErrorCode::too_large, "it is past the limit of " + std::to_string(max_bytes >> 20) + " MiB"});
  const GzipFile file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) return cannot_open(path);
  std::string bytes;
  std::error_code unknown_size;
  if (const std::uintmax_t size = std::filesystem::file_size(path, unknown_size); !unknown_size) {
    if (size > max_bytes) return too_large;
    bytes.reserve(size);
  }
  std::string piece(kReadBytes, '\0');
  for (int count = 0; (count = gzread(file.get(), piece.data(), kReadBytes)) > 0;) {
    if (bytes.size() + static_cast<std::size_t>(count) > max_bytes) return too_large;
    bytes.append(piece.data(), static_cast<std::size_t>(count));
  }
  if (const Failure failure = read_fault(file)) return cannot_read(path, *failure);
  Result<std::string> text = decode_text(std::move(bytes));
  if (!text) return cannot_read(path, text.error());
  return text;
}

Result<std::shared_ptr<TextStream>> TextStream::open(const std::string& path) {
  GzipFile file(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) return cannot_open(path);
  return std::shared_ptr<TextStream>(std::make_shared<GzipTextStream>(std::move(file)));
}

}  // namespace orrery
