#include "platform/sockets.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cerrno>

namespace orrery::platform {
namespace {

int family_of(std::span<const std::uint8_t> address) {
  assert(address.size() == sizeof(in_addr) || address.size() == sizeof(in6_addr));
  return address.size() == sizeof(in_addr) ? AF_INET : AF_INET6;
}

}  // namespace

std::size_t send_with_file(int socket, std::string_view head, int file, std::size_t offset, std::size_t file_bytes) {
  const ssize_t head_sent = head.empty() ? 0 : ::send(socket, head.data(), head.size(), MSG_MORE | MSG_NOSIGNAL);
  auto reached = static_cast<off_t>(offset);
  if (head_sent == std::ssize(head)) ::sendfile(socket, file, &reached, file_bytes);
  return static_cast<std::size_t>(std::max<ssize_t>(head_sent, 0) + reached) - offset;
}

bool has_peer_closed(int socket) {
  pollfd query{socket, POLLRDHUP, 0};
  return ::poll(&query, 1, 0) > 0;
}

void limit_unsent_bytes(int socket, int bytes) {
  ::setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &bytes, sizeof bytes);
}

void hold_partial_packets(int socket, bool is_on) {
  const int flag = is_on ? 1 : 0;
  ::setsockopt(socket, IPPROTO_TCP, TCP_CORK, &flag, sizeof flag);
}

void close_socket(int socket) { ::close(socket); }

int send_local_datagram(std::string_view path, const std::string& message) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.size() > sizeof address.sun_path) return ENAMETOOLONG;
  path.copy(address.sun_path, path.size());
  if (path.starts_with('@')) address.sun_path[0] = '\0';  // An abstract socket.
  const int descriptor = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return errno;
  // A receiver's queue can be full for a moment while a machine boots.
  const timeval patience = {1, 0};
  setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + path.size());
  const ssize_t sent = sendto(descriptor, message.data(), message.size(), MSG_NOSIGNAL,
                              reinterpret_cast<const sockaddr*>(&address), length);
  const int problem = sent < 0 ? errno : 0;
  close(descriptor);
  return problem;
}

bool parse_ip_bytes(std::string_view text, std::span<std::uint8_t> address) {
  if (text.size() >= INET6_ADDRSTRLEN || text.find('\0') != std::string_view::npos) return false;
  return ::inet_pton(family_of(address), std::string(text).c_str(), address.data()) == 1;
}

std::string ip_text(std::span<const std::uint8_t> address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return ::inet_ntop(family_of(address), address.data(), text.data(), text.size());
}

}  // namespace orrery::platform
