#include "server/access/proxies.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace orrery::server {
namespace {

bool network_holds(std::string_view network, std::string_view address) {
  return is_among({*parse_ip_network(network)}, *parse_ip_address(address));
}

std::string client_named_by(const std::string& header) {
  const std::optional<IpAddress> client =
      forwarded_client({*parse_ip_network("10.0.0.0/8"), *parse_ip_network("fd00::/8")}, header);
  return client ? peer_name(*client) : "nobody";
}

TEST(IpNetworks, HoldExactlyTheAddressesOfTheirPrefix) {
  EXPECT_TRUE(network_holds("172.16.0.0/12", "172.31.255.255"));
  EXPECT_FALSE(network_holds("172.16.0.0/12", "172.32.0.0"));
  EXPECT_TRUE(network_holds("10.1.2.3/8", "::ffff:10.9.9.9"));
  EXPECT_FALSE(network_holds("10.1.2.3", "10.1.2.2"));
  EXPECT_TRUE(network_holds("0.0.0.0/0", "203.0.113.1"));
  EXPECT_FALSE(network_holds("0.0.0.0/0", "2001:db8::1"));
  EXPECT_TRUE(network_holds("2001:DB8::/33", "2001:db8:7fff::1"));
  EXPECT_FALSE(network_holds("2001:db8::/33", "2001:db8:8000::1"));
}

TEST(IpNetworks, AreRefusedWhereTheyAreMistyped) {
  for (const char* text : {"", "nginx", "10.0.0", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/-1", "::/129", "10.0.0.0/8x"}) {
    EXPECT_FALSE(parse_ip_network(text)) << text;
  }
}

TEST(ForwardedClient, IsTheFirstStrangerFromTheRight) {
  EXPECT_EQ(client_named_by("203.0.113.7"), "203.0.113.7");
  EXPECT_EQ(client_named_by("198.51.100.1, 203.0.113.7:4711 ,\t10.0.0.2,[fd00::1]:80"), "203.0.113.7");
  EXPECT_EQ(client_named_by("10.0.0.3, 10.0.0.2"), "10.0.0.3");
  EXPECT_EQ(client_named_by("2001:db8:1:2:3:4:5:6"), "2001:db8:1:2::/64");
  EXPECT_EQ(client_named_by("203.0.113.7, unknown, 10.0.0.2"), "10.0.0.2");
  EXPECT_EQ(client_named_by("203.0.113.7, unknown"), "nobody");
  EXPECT_EQ(client_named_by(""), "nobody");
}

RC_GTEST_PROP(ForwardedClient, IsTheSameWhateverTheClientWroteItself, (const std::string& own)) {
  RC_ASSERT(client_named_by(own + ", 203.0.113.7, 10.0.0.2") == "203.0.113.7");
}

}  // namespace
}  // namespace orrery::server
