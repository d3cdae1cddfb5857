#include "formats/files/atomic_file.h"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "formats/files/protected_files.h"
#include "platform/process.h"
#include "platform/standard_streams.h"
#include "procedural/base/text.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kGatheredBytes = 1 << 16;

Error cannot_write(const std::string& path, int cause) {
  return {ErrorCode::bad_message, "cannot write " + quoted_path(path) + ": " + std::generic_category().message(cause)};
}

std::string folder_of(const std::string& path) { return fs::path(path).parent_path() / "."; }

// What a link points to is replaced, and not the link.
std::string target_of(const std::string& path) {
  std::error_code unresolved;
  const fs::path resolved = fs::canonical(path, unresolved);
  return unresolved ? path : resolved.string();
}

bool is_private(const std::string& path) {
  std::error_code missing;
  const fs::perms permissions = fs::status(path, missing).permissions();
  return !missing && (permissions & (fs::perms::group_read | fs::perms::others_read)) == fs::perms::none;
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

}  // namespace

Failure check_writable(const std::string& path, const std::string& superseded) {
  std::error_code ignored;
  if (path.empty()) return cannot_write(path, ENOENT);
  if (path == "-")
    return Error{ErrorCode::bad_message, "this output takes a file's name, not '-'; standard output is /dev/stdout"};
  if (fs::is_directory(path, ignored)) return cannot_write(path, EISDIR);
  const std::string written = is_stream(path) ? path : folder_of(target_of(path));
  if (const int cause = platform::descriptor_named(path) ? 0 : platform::check_write_access(written))
    return cannot_write(path, cause);
  return is_stream(path) ? Failure() : check_replaceable(path, superseded);
}

Result<std::unique_ptr<AtomicFile>> AtomicFile::open(const std::string& path, Readers readers,
                                                     const std::string& superseded) {
  if (const Failure failure = check_writable(path, superseded)) return *failure;
  std::unique_ptr<AtomicFile> file(new AtomicFile(path));
  if (const std::optional<int> descriptor = platform::descriptor_named(path)) {
    if (readers == Readers::owner) platform::make_private(*descriptor);
    file->cause_ = file->file_.share(*descriptor);
  } else if (is_stream(path)) {
    file->cause_ = file->file_.open_to_write(path);
  } else {
    protect_output(path);
    file->target_ = target_of(path);
    if (is_private(file->target_)) readers = Readers::owner;
    file->partial_ = file->target_ + "." + std::to_string(platform::process_id()) + ".partial";
    std::remove(file->partial_.c_str());
    file->is_nameless_ = file->file_.create_nameless(folder_of(file->target_), readers) == 0;
    if (!file->is_nameless_) file->cause_ = file->file_.create(file->partial_, readers);
  }
  if (const Failure failure = file->outcome()) return *failure;
  return file;
}

AtomicFile::~AtomicFile() {
  release_output(path_);
  file_.close();
  if (!partial_.empty()) std::remove(partial_.c_str());
}

Failure AtomicFile::append(std::string_view bytes) {
  if (gathered_.size() + bytes.size() <= kGatheredBytes) {
    gathered_ += bytes;
  } else {
    write_out(gathered_);
    gathered_.clear();
    write_out(bytes);
  }
  return outcome();
}

Failure AtomicFile::seal() {
  write_out(gathered_);
  gathered_.clear();
  if (cause_ == 0 && !partial_.empty()) cause_ = file_.sync();
  return outcome();
}

Failure AtomicFile::commit() {
  if (!seal() && is_nameless_) cause_ = file_.give_name(partial_);
  if (const int cause = file_.close(); cause_ == 0) cause_ = cause;
  if (cause_ != 0 || partial_.empty()) return outcome();
  if (std::rename(partial_.c_str(), target_.c_str()) != 0) return cannot_write(path_, errno);
  partial_.clear();
  // Some file systems cannot sync a folder, and need not.
  platform::sync_path(folder_of(target_));
  return std::nullopt;
}

void AtomicFile::write_out(std::string_view bytes) {
  if (cause_ == 0) cause_ = file_.write(bytes);
}

Failure AtomicFile::outcome() const { return cause_ == 0 ? Failure() : cannot_write(path_, cause_); }

Failure write_file_atomically(const std::string& path, std::string_view bytes, Readers readers) {
  const Result<std::unique_ptr<AtomicFile>> file = AtomicFile::open(path, readers);
  if (!file) return file.error();
  if (Failure failure = (*file)->append(bytes)) return failure;
  return (*file)->commit();
}

}  // namespace orrery
