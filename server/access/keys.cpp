#include "server/access/keys.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <array>
#include <memory>
#include <set>

namespace orrery::server {
namespace {

using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;
using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

constexpr std::array<const char*, 3> kTokenAlgorithmNames = {"HS256", "RS256", "ES256"};
// RFC 7518, sections 3.2 and 3.3.
constexpr std::size_t kLeastSecretBytes = 32;
constexpr int kLeastRsaBits = 2048;
// As 32 random hex digits have.
constexpr std::size_t kLeastPrivateSeedBytes = 32;
constexpr std::size_t kLeastPrivateSeedSymbols = 8;

Error bad_key(const std::string& problem) { return {ErrorCode::bad_message, problem}; }

// OpenSSL would otherwise ask at the terminal.
int refuse_key_passphrase(char*, int, int, void*) { return -1; }

Key read_pem_key(std::string_view pem, KeyUse use) {
  const auto open = [&] { return Bio(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free); };
  Key key(PEM_read_bio_PrivateKey(open().get(), nullptr, refuse_key_passphrase, nullptr), EVP_PKEY_free);
  if (!key && use == KeyUse::verifying) {
    key.reset(PEM_read_bio_PUBKEY(open().get(), nullptr, refuse_key_passphrase, nullptr));
    if (X509* certificate = key ? nullptr : PEM_read_bio_X509(open().get(), nullptr, refuse_key_passphrase, nullptr)) {
      key.reset(X509_get_pubkey(certificate));
      X509_free(certificate);
    }
  }
  ERR_clear_error();
  return key;
}

bool fits_algorithm(const EVP_PKEY* key, TokenAlgorithm algorithm) {
  if (algorithm == TokenAlgorithm::rs256) return EVP_PKEY_is_a(key, "RSA") && EVP_PKEY_get_bits(key) >= kLeastRsaBits;
  std::array<char, 64> curve{};
  return EVP_PKEY_is_a(key, "EC") && EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr) &&
         std::string_view(curve.data()) == SN_X9_62_prime256v1;
}

std::string write_pem_key(const EVP_PKEY* key, KeyUse use) {
  const Bio out(BIO_new(BIO_s_mem()), BIO_free);
  if (use == KeyUse::verifying) {
    PEM_write_bio_PUBKEY(out.get(), key);
  } else {
    PEM_write_bio_PrivateKey(out.get(), key, nullptr, nullptr, 0, nullptr, nullptr);
  }
  char* bytes = nullptr;
  const long size = BIO_get_mem_data(out.get(), &bytes);
  return {bytes, static_cast<std::size_t>(size)};
}

}  // namespace

const char* name_of(TokenAlgorithm algorithm) { return kTokenAlgorithmNames[static_cast<std::size_t>(algorithm)]; }

std::optional<TokenAlgorithm> token_algorithm_named(std::string_view name) {
  for (std::size_t i = 0; i < kTokenAlgorithmNames.size(); ++i) {
    if (name == kTokenAlgorithmNames[i]) return static_cast<TokenAlgorithm>(i);
  }
  return std::nullopt;
}

Result<std::string> key_material_from(std::string_view text, TokenAlgorithm algorithm, KeyUse use) {
  if (algorithm == TokenAlgorithm::hs256) {
    // Were a public key taken for the secret, anyone could sign.
    if (text.find("-----BEGIN") != std::string_view::npos) {
      return bad_key("this is a PEM key and not an HS256 secret; add --jwt-algorithm RS256 or ES256");
    }
    if (text.size() < kLeastSecretBytes) {
      return bad_key("an HS256 secret needs at least 32 bytes; make one with: openssl rand -hex 32");
    }
    if (text.find_first_of("\r\n") != std::string_view::npos) return bad_key("an HS256 secret is one line and no more");
    return std::string(text);
  }
  const Key key = read_pem_key(text, use);
  if (!key) {
    return bad_key(use == KeyUse::signing ? "signing needs a private key as PEM, with no passphrase"
                                          : "this is not a public key, a certificate or an unencrypted key as PEM");
  }
  if (!fits_algorithm(key.get(), algorithm)) {
    return bad_key(algorithm == TokenAlgorithm::rs256 ? "RS256 needs an RSA key of at least 2048 bits"
                                                      : "ES256 needs an EC key on the curve P-256");
  }
  return write_pem_key(key.get(), use);
}

Failure check_private_seed(std::string_view seed) {
  if (seed.size() >= kLeastPrivateSeedBytes && std::set(seed.begin(), seed.end()).size() >= kLeastPrivateSeedSymbols) {
    return std::nullopt;
  }
  return bad_key(
      "a private seed must be at least 32 random characters, since guesses can be tested against the stamp; make one "
      "with: openssl rand -hex 32");
}

}  // namespace orrery::server
