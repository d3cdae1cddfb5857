#include "server/net/transport.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>

#include "platform/sockets.h"
#include "server/net/clock.h"

namespace orrery::server {
namespace {

constexpr std::size_t kTlsRecordBytes = 16 << 10;
// After this much, a write lets the loop's other connections have their turn.
constexpr std::size_t kMaxTlsBytesAtOnce = 64 << 10;
constexpr int kShortBacklogBytes = 64 << 10;
constexpr std::int64_t kLingerMs = 1000;

// Whatever is put here is used before the thread does anything else.
std::span<char> transport_scratch() {
  thread_local std::array<char, kTlsRecordBytes> bytes;
  return bytes;
}

// It copies only what must be joined.
asio::const_buffer next_tls_record(std::span<const asio::const_buffer> gather) {
  while (gather.size() > 1 && gather.front().size() == 0) gather = gather.subspan(1);
  const std::size_t size = std::min(asio::buffer_size(gather), kTlsRecordBytes);
  if (gather.front().size() >= size) return asio::buffer(gather.front(), size);
  const asio::mutable_buffer joined(transport_scratch().data(), size);
  asio::buffer_copy(joined, gather);
  return joined;
}

// While it lasts, the socket sends only full packets.
class HeldPackets {
 public:
  HeldPackets(int socket, bool is_wanted) : socket_(is_wanted ? socket : -1) { hold(true); }
  HeldPackets(const HeldPackets&) = delete;
  ~HeldPackets() { hold(false); }

 private:
  void hold(bool is_on) const {
    if (socket_ >= 0) platform::hold_partial_packets(socket_, is_on);
  }

  int socket_;
};

}  // namespace

Transport::Transport(EventLoop& loop, Socket socket, TlsSession tls, std::int64_t write_timeout_ms)
    : loop_(loop),
      socket_(std::move(socket)),
      tls_(std::move(tls)),
      watchdog_(socket_.get_executor()),
      write_timeout_ms_(write_timeout_ms) {
  loop_.transports.insert(this);
  SocketError ignored;  // A socket that has died already fails its first read.
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  socket_.non_blocking(true, ignored);
  if (tls_) SSL_set_fd(tls_.get(), socket_.native_handle());
}

Transport::~Transport() { loop_.transports.erase(this); }

void Transport::complete(Completion done, SocketError error, std::size_t bytes) {
  asio::post(get_executor(), [done = std::move(done), error, bytes]() mutable { done(error, bytes); });
}

template <typename Retry>
void Transport::retry_tls(int result, Completion done, Retry retry) {
  const int cause = SSL_get_error(tls_.get(), result);
  ERR_clear_error();
  if (cause != SSL_ERROR_WANT_READ && cause != SSL_ERROR_WANT_WRITE) {
    // OpenSSL forbids a farewell after a fatal error.
    if (cause != SSL_ERROR_ZERO_RETURN) SSL_set_quiet_shutdown(tls_.get(), 1);
    return complete(std::move(done), asio::error::eof, 0);
  }
  retry_when(cause == SSL_ERROR_WANT_READ ? Socket::wait_read : Socket::wait_write, std::move(done), retry);
}

template <typename Retry>
void Transport::retry_when(Socket::wait_type readiness, Completion done, Retry retry) {
  socket_.async_wait(readiness, [this, done = std::move(done), retry](SocketError error) mutable {
    // Once closed, the descriptor's number may be another connection's.
    if (error || !is_open()) return done(asio::error::operation_aborted, 0);
    retry(std::move(done));
  });
}

void Transport::read_some(asio::mutable_buffer buffer, Completion done) {
  if (!is_open()) return complete(std::move(done), asio::error::operation_aborted, 0);
  if (!unread_.empty() || buffer.size() == 0) {
    const std::size_t bytes = asio::buffer_copy(buffer, asio::buffer(unread_));
    unread_.erase(0, bytes);
    return complete(std::move(done), {}, bytes);
  }
  if (!tls_) return socket_.async_read_some(buffer, std::move(done));
  // OpenSSL reads ahead, so once it has nothing left the socket mostly has nothing either.
  if (SSL_has_pending(tls_.get()) == 1 || SSL_get_shutdown(tls_.get()) != 0) return read_tls(buffer, std::move(done));
  retry_when(Socket::wait_read, std::move(done),
             [this, buffer](Completion again) { read_tls(buffer, std::move(again)); });
}

void Transport::read_tls(asio::mutable_buffer buffer, Completion done) {
  std::size_t bytes = 0;
  const int result = SSL_read_ex(tls_.get(), buffer.data(), buffer.size(), &bytes);
  if (result == 1) return complete(std::move(done), {}, bytes);
  retry_tls(result, std::move(done), [this, buffer](Completion again) { read_tls(buffer, std::move(again)); });
}

void Transport::write_some(const Gather& gather, Completion done) {
  if (!is_open()) return complete(std::move(done), asio::error::operation_aborted, 0);
  if (const std::size_t sent = try_write_announced(gather)) return complete(std::move(done), {}, sent);
  write_deadline_ms_ = steady_ms() + write_timeout_ms_;
  watch_deadlines();
  auto lift_deadline = [this, done = std::move(done)](SocketError error, std::size_t bytes) mutable {
    write_deadline_ms_ = kNeverMs;
    done(error, bytes);
  };
  if (tls_) return write_tls(gather, 0, Completion::of(std::move(lift_deadline)));
  socket_.async_write_some(gather, std::move(lift_deadline));
}

std::size_t Transport::try_write_hot(std::string_view head, const SharedContent& body) {
  const std::optional<HotReply> hot = tls_ || !is_open() ? std::nullopt : loop_.hot_files.reply_for(head, body);
  if (!hot) return 0;
  return platform::send_with_file(socket_.native_handle(), hot->head_before, hot->file, hot->offset, hot->bytes);
}

std::size_t Transport::try_write_announced(const Gather& gather) {
  const SharedContent body = std::exchange(announced_, nullptr);
  if (!body) return 0;
  const auto whole = std::ranges::find_if(gather, [&](asio::const_buffer buffer) {
    return buffer.data() == body->bytes.data() && buffer.size() == body->bytes.size();
  });
  if (whole == gather.end()) return 0;
  std::string head;
  for (auto at = gather.begin(); at != whole; ++at) head.append(static_cast<const char*>(at->data()), at->size());
  return try_write_hot(head, body);
}

// A header and the start of its body are joined into one record. A retry joins the same bytes again, as OpenSSL needs.
// OpenSSL writes each record by itself, so the kernel is told to join those into as few packets as it can.
void Transport::write_tls(Gather gather, std::size_t written, Completion done) {
  const HeldPackets held(socket_.native_handle(), asio::buffer_size(gather) > kTlsRecordBytes);
  while (written < kMaxTlsBytesAtOnce) {
    const asio::const_buffer record = next_tls_record(gather);
    const std::size_t size = record.size();
    if (size == 0) break;
    if (const int result = SSL_write(tls_.get(), record.data(), static_cast<int>(size)); result <= 0) {
      return retry_tls(result, std::move(done),
                       [this, gather, written](Completion again) { write_tls(gather, written, std::move(again)); });
    }
    written += size;
    std::size_t to_skip = size;
    for (asio::const_buffer& buffer : gather) {
      const std::size_t skipped = std::min(to_skip, buffer.size());
      buffer += skipped;
      to_skip -= skipped;
    }
  }
  complete(std::move(done), {}, written);
}

void Transport::shake_hands(Completion done) {
  const int result = SSL_accept(tls_.get());
  if (result == 1) return complete(std::move(done), {}, 0);
  if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST) {
    ERR_clear_error();
    tls_.reset();
    return complete(std::move(done), asio::error::no_protocol_option, 0);
  }
  retry_tls(result, std::move(done), [this](Completion again) { shake_hands(std::move(again)); });
}

void Transport::finish(Completion done) {
  if (tls_ && is_open() && SSL_is_init_finished(tls_.get())) {
    SSL_shutdown(tls_.get());
    ERR_clear_error();
  }
  SocketError ignored;  // The drain meets the same error.
  socket_.shutdown(Socket::shutdown_send, ignored);
  end_by(steady_ms() + kLingerMs);
  drain(std::move(done));
}

void Transport::drain(Completion done) {
  socket_.async_wait(Socket::wait_read, [this, done = std::move(done)](SocketError error) mutable {
    if (!error) socket_.read_some(asio::buffer(transport_scratch().data(), kTlsRecordBytes), error);
    if (!error || error == asio::error::would_block) return drain(std::move(done));
    close();
    done({}, 0);
  });
}

bool Transport::peer_has_left() { return !is_open() || platform::has_peer_closed(socket_.native_handle()); }

void Transport::close() {
  SocketError ignored;
  socket_.close(ignored);
  watchdog_.cancel();
  if (on_closed) asio::post(get_executor(), std::exchange(on_closed, nullptr));
}

void Transport::keep_backlog_short() { platform::limit_unsent_bytes(socket_.native_handle(), kShortBacklogBytes); }

void Transport::set_deadline(std::int64_t at_ms) {
  deadline_ms_ = at_ms;
  watch_deadlines();
}

void Transport::end_by(std::int64_t at_ms) {
  final_deadline_ms_ = std::min(final_deadline_ms_, at_ms);
  watch_deadlines();
}

// Deadlines move with every message, and nearly always later, so the timer is set again only when it has fired.
void Transport::watch_deadlines() {
  const std::int64_t first_ms = std::min({deadline_ms_, write_deadline_ms_, final_deadline_ms_});
  if (first_ms >= watched_ms_ || !is_open()) return;
  watched_ms_ = first_ms;
  watchdog_.expires_at(steady_time_at(first_ms));
  watchdog_.async_wait([weak = weak_from_this()](SocketError error) {
    const std::shared_ptr<Transport> self = weak.lock();
    if (error || !self) return;
    self->watched_ms_ = kNeverMs;
    const std::int64_t now_ms = steady_ms();
    if (now_ms < std::min({self->deadline_ms_, self->write_deadline_ms_, self->final_deadline_ms_})) {
      return self->watch_deadlines();
    }
    // A reset frees what the kernel would go on holding for a peer that does not read.
    SocketError ignored;
    if (now_ms >= self->write_deadline_ms_) self->socket_.set_option(Socket::linger(true, 0), ignored);
    self->close();
  });
}

}  // namespace orrery::server
