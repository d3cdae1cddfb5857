// The server's certificate, which can be replaced while connections are open. Safe across threads.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>

#include "procedural/base/result.h"

struct ssl_st;
struct ssl_ctx_st;

namespace orrery::server {

// Both are PEM text.
struct TlsIdentity {
  std::string certificate_chain;
  std::string private_key;
};

using TlsSession = std::unique_ptr<ssl_st, void (*)(ssl_st*)>;

class TlsContext {
 public:
  // New connections get this identity, and open ones keep theirs. After a failure the one before stays.
  Failure use(const TlsIdentity& identity);

  bool is_on() const;
  // When the identity's own certificate expires, or 0 before the first `use`.
  std::int64_t expires_unix_s() const;

  // Null before the first `use`.
  TlsSession new_session() const;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace orrery::server
