#include "server/stream/views.h"

#include <gmock/gmock.h>

#include <set>

#include "procedural/galaxy/bands.h"
#include "procedural/terrain/cube_sphere.h"
#include "tests/server/fake_server.h"

namespace orrery::server {
namespace {

using Addresses = std::vector<std::string>;

std::shared_ptr<const Terrain> moon_terrain() { return *test_universe()->terrain(*parse_address(kMoon)); }

// From 30 km up, with few enough pixels to need about a hundred patches.
ViewMessage view_above(Vec3 direction, std::uint32_t sequence = 0, std::uint32_t number = 0) {
  GroundView camera;
  camera.position_m = normalized(direction) * (moon_terrain()->facts().radii_m.x + 30'000);
  camera.max_patches = 120;
  return {number, sequence, kMoon, camera};
}

Addresses needed_by(const ViewMessage& view) {
  Addresses addresses;
  const PatchSelection selection = *select_patches(*moon_terrain(), std::get<GroundView>(view.camera));
  for (const SelectedPatch& patch : selection.patches) addresses.push_back(GroundItem{patch.id}.address_on(kMoon));
  return addresses;
}

Addresses without(Addresses addresses, const Addresses& removed) {
  std::erase_if(addresses, [&](const std::string& a) { return std::count(removed.begin(), removed.end(), a) > 0; });
  return addresses;
}

// In the order in which they came whole, each checked against the address that its id was announced with.
Addresses take_delivered(FakeClient& client) {
  std::map<std::uint32_t, std::string> announced;
  for (const ViewItemMessage& item : client.all<ViewItemMessage>()) announced[item.id] = item.address;
  Addresses addresses;
  for (const FakeClient::Ending& ending : std::exchange(client.endings, {})) {
    addresses.push_back(announced.at(ending.id));
    EXPECT_TRUE(*ending.bytes == stand_in_bytes(*parse_address(addresses.back())));
  }
  return addresses;
}

Addresses advised_drops(const FakeClient& client) {
  Addresses addresses;
  for (const ViewDropMessage& drop : client.all<ViewDropMessage>()) {
    addresses.insert(addresses.end(), drop.addresses.begin(), drop.addresses.end());
  }
  return addresses;
}

void expect_each_once_and_after_its_parent(const Addresses& delivered) {
  std::set<PatchId> seen;
  for (const std::string& address : delivered) {
    const PatchId id = parse_address(address)->patch;
    EXPECT_TRUE(id.level == 0 || seen.contains(parent_of(id))) << address;
    EXPECT_TRUE(seen.insert(id).second) << address;
  }
}

TEST(Views, SendTheLayersThatAreAskedForAfterEachPatchAndFromItsPass) {
  FakeServer server;
  FakeClient client(server);
  ViewMessage view = view_above({1, 2, 3});
  view.layers = {Layer::water, Layer::biome};
  client.send(view);
  int jobs = -1;  // One is the selection.
  for (int worked = 0; (worked = server.work(1)) + client.read() > 0;) jobs += worked;
  Addresses expected;
  for (const std::string& patch : needed_by(view))
    expected.insert(expected.end(), {patch, patch + "/l:water", patch + "/l:biome"});
  EXPECT_EQ(take_delivered(client), expected);
  EXPECT_EQ(server.generated.size(), expected.size());
  EXPECT_EQ(3U * jobs, expected.size());

  view.layers = {Layer::water, Layer::smooth};
  view.patches = false;
  client.send(HoldMessage{{expected[0] + "/l:smooth"}});
  client.send(view);
  client.settle();
  const Addresses delivered = take_delivered(client);
  EXPECT_EQ(delivered.size() + 1, expected.size() / 3);
  EXPECT_THAT(delivered, testing::Each(testing::EndsWith("/l:smooth")));
  EXPECT_EQ(advised_drops(client).size(), 2 * expected.size() / 3);

  for (const char* keys : {R"("layers":["snow"])", R"("layers":"water")", R"("patches":false)", R"("patches":1)"}) {
    client.messages.clear();
    client.send_text(R"({"type":"view","position_m":[2e6,0,0],"body":")" + kMoon + "\"," + keys + "}");
    client.settle();
    EXPECT_EQ(client.all<ErrorMessage>().size(), 1U) << keys;
  }
}

TEST(Views, SendWhatTheCoreSelectsInItsOrderThoughWorkersFinishInAnother) {
  FakeServer server;
  FakeClient client(server);
  client.send(view_above({1, 2, 3}, 7));
  server.work();
  client.read();
  const Scheduler::Turn slow = *server.service.scheduler.take_turn(Lane::content);
  client.settle();
  EXPECT_TRUE(client.messages.empty());
  server.service.scheduler.run(slow);
  client.settle();
  EXPECT_EQ(take_delivered(client), needed_by(view_above({1, 2, 3})));
  EXPECT_EQ(std::get<ViewDoneMessage>(client.messages.back()).sequence, 7U);
  EXPECT_EQ(client.all<ViewDoneMessage>().size(), 1U);
}

TEST(Views, AfterAMoveSendOnlyWhatIsNewAndSayWhatMayGoInMessagesThatFit) {
  FakeServer server;
  FakeClient client(server);
  client.send(HelloMessage{{}, {}, 4096, {}});
  const ViewMessage here = view_above({1, 2, 3});
  const ViewMessage there = view_above({-3, -2, 1}, 1);
  client.send(here);
  client.settle();
  take_delivered(client);
  client.send(there);
  client.settle();
  EXPECT_EQ(take_delivered(client), without(needed_by(there), needed_by(here)));
  EXPECT_THAT(advised_drops(client), testing::UnorderedElementsAreArray(without(needed_by(here), needed_by(there))));
  EXPECT_LE(client.longest_message_bytes, 4096U);

  client.send(DiscardMessage{{needed_by(here).back()}});
  client.send(here);
  client.settle();
  EXPECT_THAT(take_delivered(client), testing::ElementsAre(needed_by(here).back()));
}

TEST(Views, AbandonTheWorkOfEveryPlaceThatTheCameraHasLeft) {
  FakeServer server;
  FakeClient client(server);
  for (std::uint32_t step = 0; step < 50; ++step) {
    client.send(view_above({1, 0.2 * step, 3}, step));
    server.work(2);
    client.read();
  }
  const ViewMessage last = view_above({-1, -1, -1}, 50);
  client.send(last);
  const std::size_t made_on_the_way = server.generated.size();
  client.settle();
  const Addresses made_after(server.generated.begin() + made_on_the_way, server.generated.end());
  EXPECT_LE(without(made_after, needed_by(last)).size(), 2U);
  const Addresses delivered = take_delivered(client);
  expect_each_once_and_after_its_parent(delivered);
  EXPECT_THAT(delivered, testing::IsSupersetOf(needed_by(last)));
  ASSERT_EQ(client.all<ViewDoneMessage>().size(), 1U);
  EXPECT_EQ(client.all<ViewDoneMessage>()[0].sequence, 50U);
}

TEST(Views, AfterAReconnectSendNothingThatTheClientHolds) {
  FakeServer server;
  FakeClient client(server);
  const ViewMessage view = view_above({1, 2, 3});
  const Addresses needed = needed_by(view);
  Addresses held(needed.begin(), needed.begin() + 40);
  held.push_back(patch_address(1));
  client.send(HoldMessage{held});
  client.send(view);
  client.settle();
  EXPECT_EQ(take_delivered(client), without(needed, held));
  EXPECT_THAT(advised_drops(client), testing::ElementsAre(patch_address(1)));
}

TEST(Views, AfterAReconnectDropNothingThatASecondViewNeeds) {
  FakeServer server;
  FakeClient client(server);
  const ViewMessage near_side = view_above({1, 2, 3}, 0, 1);
  const ViewMessage far_side = view_above({-1, -2, -3}, 0, 2);
  for (const Addresses& held : {needed_by(near_side), needed_by(far_side), Addresses{patch_address(1)}})
    client.send(HoldMessage{held});
  client.send(near_side);
  client.send(far_side);
  client.settle();
  EXPECT_THAT(advised_drops(client), testing::ElementsAre(patch_address(1)));
}

TEST(Views, AdviseNoDropBeforeTheItemIsWhole) {
  FakeServer server;
  FakeClient client(server);
  client.send(HelloMessage{{}, {}, 4096, 1});
  client.send(view_above({1, 2, 3}));
  client.settle();
  const std::string begun = client.all<ViewItemMessage>().at(0).address;
  client.send(ViewCloseMessage{0});
  client.settle();
  EXPECT_THAT(advised_drops(client), testing::IsEmpty());
  client.send(CreditMessage{1 << 30});
  client.settle();
  EXPECT_THAT(take_delivered(client), testing::ElementsAre(begun));
  EXPECT_THAT(advised_drops(client), testing::ElementsAre(begun));
}

TEST(Views, SendAgainWhatIsDiscardedWhileStillNeeded) {
  FakeServer server;
  FakeClient client(server);
  client.send(view_above({1, 2, 3}));
  client.settle();
  const std::string lost = take_delivered(client).at(9);
  client.send(DiscardMessage{{lost}});
  client.settle();
  EXPECT_THAT(take_delivered(client), testing::ElementsAre(lost));
  EXPECT_EQ(client.all<ViewDoneMessage>().size(), 2U);
}

TEST(Views, OnOneBodyShareWhatTheyBothNeed) {
  FakeServer server;
  FakeClient client(server);
  const ViewMessage left = view_above({1, 2, 3}, 0, 1);
  const ViewMessage right = view_above({1, 2.1, 3}, 0, 2);
  client.send(left);
  client.send(right);
  client.settle();
  const Addresses delivered = take_delivered(client);
  expect_each_once_and_after_its_parent(delivered);
  EXPECT_THAT(without(delivered, needed_by(left)),
              testing::UnorderedElementsAreArray(without(needed_by(right), needed_by(left))));
  EXPECT_EQ(client.all<ViewDoneMessage>().size(), 2U);
  client.send(ViewCloseMessage{1});
  client.settle();
  EXPECT_THAT(advised_drops(client), testing::UnorderedElementsAreArray(without(needed_by(left), needed_by(right))));
}

TEST(Views, InSpaceSendTheCellsAroundTheShip) {
  FakeServer server;
  FakeClient client(server);
  const SpaceView camera{kSolPositionLy, 20, 1, 200};
  client.send(ViewMessage{0, 0, "", camera, 0, Encoding::packed});
  client.settle();
  Addresses needed;
  const CellSelection selection = *select_cells(camera);
  for (const CellId cell : selection.cells) needed.push_back(to_string(Address::of_cell(cell)));
  EXPECT_GT(needed.size(), 8U);
  EXPECT_EQ(take_delivered(client), needed);
}

TEST(Views, KeepToCreditAndLetAGetGoFirst) {
  FakeServer server;
  FakeClient client(server);
  client.send(HelloMessage{{}, {}, {}, 0});
  client.send(view_above({1, 2, 3}));
  client.settle();
  EXPECT_EQ(server.generated.size(), 1U);
  client.get(5, 1);
  client.settle();
  client.send(CreditMessage{1});
  client.settle();
  EXPECT_THAT(client.ended_ids(), testing::ElementsAre(5));
}

TEST(Views, LeaveAGetAnyIdThatNoAnnouncedItemHolds) {
  FakeServer server;
  FakeClient client(server);
  client.send(HelloMessage{{}, {}, 4096, 0});
  client.send(view_above({1, 2, 3}));
  client.settle();
  client.send(GetMessage{kFirstViewItemId, patch_address(1), -1});
  client.send(GetMessage{3'000'000'000, patch_address(2), -1});
  client.send(CreditMessage{1});
  client.settle();
  ASSERT_EQ(client.all<ViewItemMessage>().size(), 1U);
  const std::uint32_t item_id = client.all<ViewItemMessage>()[0].id;
  EXPECT_EQ(item_id, kFirstViewItemId + 1);
  EXPECT_TRUE(client.all<ErrorMessage>().empty());

  client.send(GetMessage{item_id, patch_address(3)});
  client.send_text(R"({"type":"get","id":4000000000})");
  client.send(CreditMessage{1 << 30});
  client.settle();
  ASSERT_EQ(client.all<ErrorMessage>().size(), 2U);
  EXPECT_FALSE(client.all<ErrorMessage>()[0].id);
  const std::vector<std::uint32_t> ended = client.ended_ids();
  for (const std::uint32_t id : {kFirstViewItemId, item_id, 3'000'000'000U, 4'000'000'000U}) {
    EXPECT_EQ(std::count(ended.begin(), ended.end(), id), 1) << id;
  }
}

TEST(Views, ThatCannotBeServedGetAnErrorThatNamesThem) {
  FakeServer server;
  FakeClient client(server);
  const auto error_for = [&](const ViewMessage& view) {
    client.messages.clear();
    client.send(view);
    client.settle();
    EXPECT_EQ(client.last_error().view, view.view);
    return client.last_error().error.code;
  };
  ViewMessage view = view_above({1, 2, 3}, 0, 9);
  view.body = "g:milky-way/s:SOL/b:4";
  EXPECT_EQ(error_for(view), ErrorCode::no_surface);
  view.body = "g:milky-way/s:SOL";
  EXPECT_EQ(error_for(view), ErrorCode::bad_address);
  view.body = kMoon;
  std::get<GroundView>(view.camera).fov_deg = 0;
  EXPECT_EQ(error_for(view), ErrorCode::bad_message);
  for (std::uint32_t number = 0; number < 4; ++number) client.send(view_above({1, 2, 3}, 0, number));
  EXPECT_EQ(error_for(view_above({1, 2, 3}, 0, 4)), ErrorCode::too_large);
  EXPECT_FALSE(client.closed);
}

TEST(Views, AreSelectedApartFromContentAndOneAtATimeForAClient) {
  FakeServer server;
  FakeClient client(server);
  client.send(view_above({1, 2, 3}, 0, 1));
  client.send(view_above({1, 2, 3}, 0, 2));
  EXPECT_FALSE(server.service.scheduler.take_turn(Lane::content));
  EXPECT_TRUE(server.service.scheduler.take_turn(Lane::selection));
  client.get(1);
  EXPECT_EQ(server.work(), 1);
  client.read();
  EXPECT_THAT(client.ended_ids(), testing::ElementsAre(1));
}

TEST(Views, RememberABoundedNumberOfAddresses) {
  ServiceOptions options;
  options.limits.max_held_addresses = 150;
  FakeServer server(options);
  FakeClient client(server);
  client.send(HoldMessage{Addresses(151, patch_address(1))});
  client.read();
  EXPECT_EQ(client.last_error().error.code, ErrorCode::too_large);
  for (int step = 0; step < 12; ++step) {
    client.send(view_above({1, step - 6.0, 3}));
    client.settle();
    EXPECT_LT(server.service.queued_bytes.used(), 40'000);
  }
}

}  // namespace
}  // namespace orrery::server
