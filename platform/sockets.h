// What Asio cannot do with a socket, and IP addresses for the code that has no Asio.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace orrery::platform {

// Sends `head` and then `file_bytes` of a file from `offset` on, without copying the file and without waiting. Gives
// how many of all those bytes went.
std::size_t send_with_file(int socket, std::string_view head, int file, std::size_t offset, std::size_t file_bytes);
// It sees a close that comes after bytes that have not been read.
bool has_peer_closed(int socket);
// The socket counts as writable only while fewer than so many bytes wait to be sent.
void limit_unsent_bytes(int socket, int bytes);

// To a Unix socket; a path that starts with @ is an abstract one. Gives 0, or the errno.
int send_local_datagram(std::string_view path, const std::string& message);

// An address is 4 bytes for IPv4 and 16 for IPv6, in network order. Parsing gives false for any other text.
bool parse_ip_bytes(std::string_view text, std::span<std::uint8_t> address);
std::string ip_text(std::span<const std::uint8_t> address);

// While it is on, the kernel holds back what would not fill a packet.
void hold_partial_packets(int socket, bool is_on);

void close_socket(int socket);

}  // namespace orrery::platform
