#include "procedural/base/sha256.h"

#include <gtest/gtest.h>
#include <openssl/sha.h>

#include "procedural/base/random.h"

namespace orrery {
namespace {

Sha256::Digest openssl_digest(std::string_view bytes) {
  Sha256::Digest digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return digest;
}

TEST(Sha256, OfAbcIsTheStandardsExample) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Sha256, EqualsOpenSslsAtEveryLengthAroundItsBlocks) {
  Stream stream(Seed::root("lengths"));
  for (std::string bytes; bytes.size() <= 300; bytes += static_cast<char>(stream.next())) {
    ASSERT_EQ(Sha256().add(bytes).digest(), openssl_digest(bytes)) << bytes.size() << " bytes";
  }
}

TEST(Sha256, EqualsOpenSslsAfterEachPieceOfALongInput) {
  Stream stream(Seed::root("pieces"));
  std::string whole;
  Sha256 hash;
  for (int i = 0; i < 600; ++i) {
    std::string piece(stream.below(300), 0);
    for (char& byte : piece) byte = static_cast<char>(stream.next());
    whole += piece;
    ASSERT_EQ(hash.add(piece).digest(), openssl_digest(whole)) << whole.size() << " bytes";
  }
}

}  // namespace
}  // namespace orrery
