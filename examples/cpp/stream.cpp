// Streams a patch of the Moon from a server, and writes it to standard output: stream [ws://HOST:PORT/v1/stream]
#include <iostream>

#include "client/cpp/client.h"

int main(int argc, char** argv) {
  using namespace orrery;
  const Result<client::Url> url = client::parse_url(argc > 1 ? argv[1] : "ws://127.0.0.1:7420/v1/stream");
  if (!url) {
    std::cerr << url.error().message << '\n';
    return 2;
  }

  client::EventLoop loop;
  client::ClientOptions options;
  options.max_retries = 3;  // A game would keep the default, and never give up.
  client::Client client(loop, *url, options);

  std::optional<Result<std::string>> patch;
  client.get("g:milky-way/s:SOL/b:2.0/r:4.12.1515.2498", [&](Result<std::string> bytes) { patch = std::move(bytes); });
  loop.run_until([&] { return patch.has_value(); });  // A game calls loop.poll() once a frame.

  if (!*patch) {
    std::cerr << patch->error().message << '\n';
    return 1;
  }
  std::cout << **patch;
}
