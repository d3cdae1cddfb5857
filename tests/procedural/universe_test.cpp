#include <rapidcheck.h>

#include <thread>

#include "procedural/base/json_writer.h"
#include "procedural/base/record_text.h"
#include "procedural/base/rounding.h"
#include "procedural/base/sha256.h"
#include "procedural/document/document.h"
#include "procedural/stamp.h"
#include "tests/universes.h"

namespace orrery {
namespace {

using testing::HasSubstr;

std::vector<Address> addresses_of_every_kind() {
  std::vector<Address> addresses = {Address(), at("s:SOL"), at("s:SOL/b:2.0/r:4.16.9.7/o:rock"),
                                    at("s:SOL/b:2/r:0.3.1.2")};
  for (const SystemId& id : systems_of_every_sort(plain_universe(), 15)) {
    addresses.push_back(Address::of_system(id));
    addresses.push_back(Address::of_body(id, BodyId::top(5)));
    if (addresses.size() % 60 == 0) addresses.push_back(Address::of_cell(id.cell));
  }
  return addresses;
}

std::shared_ptr<const Universe> rich_universe() {
  return value_of(universe_with(
      R"("overrides":{"g:milky-way/s:A/b:0":{"name":"\"Né\""}})",
      {{"A", "Ånd", "", "HD 1", "G2V", "", 0.1, -0.2, 3.3, 4.4, 0.65}, {"B", "", "", "", "", "", 1, 2, 3, {}, {}}}));
}

TEST(Universe, OrderThreadsAndMemosChangeNoByte) {
  std::vector<std::pair<Address, std::string>> expected;
  for (const Address& address : addresses_of_every_kind())
    expected.emplace_back(address, value_of(plain_universe().bytes(address)));
  expected = shuffled(expected);
  for (const std::size_t memoized : {0U, 3U}) {
    const auto universe = value_of(Universe::create({}, {std::nullopt, memoized}));
    std::vector<std::jthread> threads;
    for (std::size_t first = 0; first < 4; ++first) {
      threads.emplace_back([&, first] {
        EXPECT_EQ(universe->stamp(), plain_universe().stamp());
        for (std::size_t i = first; i < expected.size(); i += 3)
          EXPECT_EQ(*universe->bytes(expected[i].first), expected[i].second);
      });
    }
  }
}

TEST(Universe, EveryRecordIsCanonicalJsonAndABodysIsPartOfItsSystems) {
  for (const Address& address : addresses_of_every_kind()) {
    if (address.kind == AddressKind::patch) continue;
    const std::string bytes = value_of(plain_universe().bytes(address));
    ASSERT_EQ(value_of(parse_json(bytes)).canonical(), bytes);
    if (address.kind != AddressKind::body) continue;
    ASSERT_NE(value_of(plain_universe().bytes(address.system_address())).find(bytes), std::string::npos);
  }
}

TEST(Universe, RecordTextWritesEveryValueAsTheJsonWriterDoes) {
  EXPECT_TRUE(rc::check([](double number, const std::string& text) {
    const int count = *rc::gen::inRange(-3, 120);
    RC_ASSERT(RecordText(0).number(number).string(text).count(count).word("ice").take() ==
              number_text(number) + JsonWriter().value(text).take() + std::to_string(count) + "\"ice\"");
  }));
  EXPECT_EQ(number_text(significant(1.98841234e30)), "1.98841e+30");
  EXPECT_EQ(number_text(significant(-0.000999999987, 3)), "-0.001");
}

TEST(Universe, WhatIsNotThereIsNamedWithWhatIs) {
  const auto message_at = [](const char* path) { return message_of(plain_universe().bytes(at(path))); };
  EXPECT_THAT(message_at("s:SOL/b:16"),
              HasSubstr("not_found: there is no body g:milky-way/s:SOL/b:16; s:SOL has the bodies b:0 to b:15"));
  EXPECT_THAT(message_at("s:SOL/b:0.0/r:0.0.0.0"), HasSubstr("b:0 has no moons"));
  EXPECT_THAT(message_at("s:SOL/b:4/r:0.0.0.0"), HasSubstr("no_surface: 'Jupiter'"));
  EXPECT_THAT(message_at("s:sol"), HasSubstr("the Solar System is s:SOL"));
  EXPECT_THAT(message_at("s:HIP71683"), HasSubstr("this universe has no catalog"));
  EXPECT_THAT(message_of(plain_universe().terrain(at("s:SOL"))), HasSubstr("bad_address"));
  EXPECT_THAT(message_of(Universe::create({"\xff"})), HasSubstr("UTF-8"));
}

TEST(Stamp, ItIsTheHashOfItsPartsAndADifferenceIsNamed) {
  const auto rich = rich_universe();
  EXPECT_EQ(rich->stamp(), sha256_hex(rich->stamp_parts().canonical()));
  EXPECT_EQ(rich->stamp_parts()["catalog"],
            Json(sha256_hex(value_of(parse_json(rich->published()))["catalog"].canonical())));
  const Json& ours = plain_universe().stamp_parts();
  EXPECT_EQ(describe_stamp_difference(ours, ours), "");
  EXPECT_EQ(describe_stamp_difference(ours, value_of(Universe::create({"b"}))->stamp_parts()), "the seed differs");
  EXPECT_THAT(describe_stamp_difference(ours, rich->stamp_parts()),
              testing::MatchesRegex("the catalog is absent here.*; the document is.*"));
  EXPECT_THAT(describe_stamp_difference(ours, Json(ours).set("fingerprint", "0")), HasSubstr("drifted"));
  EXPECT_THAT(describe_stamp_difference(ours, Json(ours).set("generation", generation_json().set("terrain", 999))),
              HasSubstr("the generation.terrain is"));
}

TEST(Stamp, ADocumentThatSetsNothingLeavesItAndAnyValueChangesIt) {
  EXPECT_EQ(value_of(universe_with(R"("$schema":"x","galaxy":{})"))->stamp(), plain_universe().stamp());
  EXPECT_NE(value_of(universe_with(R"("galaxy":{"dust":1.0000001})"))->stamp(), plain_universe().stamp());
}

TEST(Published, ItRebuildsTheSameUniverse) {
  const auto rich = rich_universe();
  const std::string published = rich->published();
  EXPECT_EQ(value_of(parse_json(published)).canonical(), published);
  const auto rebuilt = value_of(Universe::from_published(published));
  EXPECT_EQ(rebuilt->published(), published);
  const std::string extended = value_of(parse_json(published)).set("added_later", 1).canonical();
  EXPECT_EQ(value_of(Universe::from_published(extended))->stamp(), rich->stamp());
  EXPECT_EQ(value_of(rebuilt->bytes(at("s:A"))), value_of(rich->bytes(at("s:A"))));
}

TEST(Published, NoCutOrChangeOfItIsTakenForAUniverse) {
  const std::string published = rich_universe()->published();
  for (std::size_t at = 0; at < published.size(); ++at) {
    ASSERT_FALSE(Universe::from_published(published.substr(0, at))) << at;
    std::string changed = published;
    changed[at] = changed[at] == '7' ? '8' : '7';
    ASSERT_FALSE(Universe::from_published(changed)) << changed;
  }
  Json newer = value_of(parse_json(published));
  newer.set("generation", generation_json().set("system", 999));
  EXPECT_THAT(message_of(Universe::from_published(newer.canonical())),
              HasSubstr("stale_stamp: the published universe needs another release"));
  EXPECT_THAT(message_of(Universe::from_published(newer.set("version", 2).canonical())),
              HasSubstr("this build reads version 1"));
}

}  // namespace
}  // namespace orrery
