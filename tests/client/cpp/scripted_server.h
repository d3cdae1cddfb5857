// A server on loopback that gives one client fixed bytes, to play a peer that is broken or is something else.
#pragma once

#include <netinet/in.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <functional>
#include <string>
#include <thread>

namespace orrery {

class ScriptedServer {
 public:
  // `reply_to` gets the request's header. The connection then stays open until the client leaves.
  explicit ScriptedServer(std::function<std::string(const std::string& request)> reply_to) {
    socklen_t size = sizeof address_;
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* const address = reinterpret_cast<sockaddr*>(&address_);
    if (bind(listener_, address, size) != 0 || listen(listener_, 1) != 0 ||
        getsockname(listener_, address, &size) != 0) {
      throw std::runtime_error("cannot listen on loopback");
    }
    thread_ = std::thread([this, reply_to = std::move(reply_to)] {
      const int peer = accept(listener_, nullptr, nullptr);
      std::string request;
      char c = 0;
      while (!request.ends_with("\r\n\r\n") && read(peer, &c, 1) == 1) request += c;
      const std::string reply = reply_to(request);
      send(peer, reply.data(), reply.size(), MSG_NOSIGNAL);
      while (read(peer, &c, 1) == 1) {
      }
      close(peer);
    });
  }
  ~ScriptedServer() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }

  std::string url() const { return "http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port)); }

  // RFC 6455, section 4.2.2.
  static std::string accept_websocket(const std::string& request) {
    const std::string key =
        request.substr(request.find("Sec-WebSocket-Key: ") + 19, 24) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
    std::array<unsigned char, 32> base64{};
    SHA1(reinterpret_cast<const unsigned char*>(key.data()), key.size(), digest.data());
    const int size = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
    return "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Accept: " +
           std::string(base64.begin(), base64.begin() + size) + "\r\n\r\n";
  }

  // Of under 126 bytes.
  static std::string frame(bool binary, const std::string& payload) {
    return std::string{binary ? '\x82' : '\x81', static_cast<char>(payload.size())} + payload;
  }

 private:
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address_{};
  std::thread thread_;
};

}  // namespace orrery
