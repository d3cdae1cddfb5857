"""Three replicas and two room servers behind real nginx."""

import json
import re
import signal
import time
import unittest
from collections import Counter
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from commands import run
from fleet import DEPLOY, Edge, Fleet
from harness import MOON, PROGRAM, UPGRADE, Server, canonical, orrery, patch, read_to_end, wait_until
from room_harness import Member, spawn

# Lasts four seconds, however fast the machine is.
STEADY = "--connections", 12, "--requests", 400, "--rate", 100


def status_with_no_host(edge, target, token=None):
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    with edge.connect() as tcp:
        tcp.sendall(f"GET {target} HTTP/1.0\r\n{authorization}\r\n".encode())
        return int(read_to_end(tcp).split()[1])


class FleetTest(unittest.TestCase):
    def setUp(self):
        self.fleet = self.enterContext(Fleet())
        self.edge, self.token = self.fleet.edge, self.fleet.token
        self.stamped = f"/v1/u/{self.fleet.stamp}"
        self.traffic = {}

    def keep_loading(self, url, *flags):
        """Gives a list of loads, to which `await_work` adds another when the last has ended."""
        return self.traffic.setdefault((url, *STEADY, *flags), [self.fleet.load(url, *STEADY, *flags)])

    def assert_whole(self, load):
        summary = load.summary()
        self.assertEqual(summary["failures"], [])
        self.assertEqual((summary["patches"] + summary["records"], summary["differing"]), (summary["requests"], 0))
        self.assertGreater(summary["verified"], 0)
        return summary

    def lookups(self, servers):
        return sum(s.metric("orrery_cache_hits_total") + s.metric("orrery_cache_misses_total") for s in servers)

    def await_work(self, *servers):
        before = self.lookups(servers)

        def has_worked():
            for way, loads in self.traffic.items():
                if not loads[-1].is_running():
                    loads.append(self.fleet.load(*way))
            return self.lookups(servers) >= before + 10

        wait_until(has_worked)


class Replicas(FleetTest):
    def test_every_get_is_answered_while_one_replica_is_killed_and_another_restarts(self):
        killed, restarted, _ = self.fleet.replicas
        streams = self.keep_loading(self.edge.stream_url)
        wait_until(lambda: all(replica.metric("orrery_websockets") > 0 for replica in (killed, restarted)))
        fetches = self.keep_loading(self.edge.url + self.stamped)
        wait_until(lambda: " MISS " in self.edge.log())
        self.await_work(killed)
        killed.stop(signal.SIGKILL)
        self.await_work(restarted)
        self.assertEqual(restarted.stop(), 0)
        restarted.start()
        self.await_work(restarted)
        self.assertGreater(sum(self.assert_whole(load)["connections_lost"] for load in streams + fetches), 0)

    def test_a_second_pass_comes_from_the_cache(self):
        one_pass = self.edge.url + self.stamped, "--plan", "twice", "--requests", 200, "--connections", 4
        self.assert_whole(self.fleet.load(*one_pass))
        lookups, hits = self.lookups(self.fleet.replicas), self.edge.log().count(" HIT ")
        self.assertGreater(lookups, 190)
        self.assert_whole(self.fleet.load(*one_pass))
        self.assertEqual(self.lookups(self.fleet.replicas), lookups)
        wait_until(lambda: self.edge.log().count(" HIT ") == hits + 200)

    def test_what_is_under_a_bodys_hash_is_cached_and_needs_a_token_too(self):
        hashes = json.loads(self.edge.fetch(f"/v1/hashes/{MOON}", self.token).body)
        target = f"/v1/b/{hashes['ground']}/at/{patch(1)}"
        replies = [self.edge.fetch(target, self.token) for _ in range(2)]
        self.assertEqual([(reply.headers["X-Cache"], reply.body) for reply in replies], [(hit, canonical(patch(1))) for hit in ("MISS", "HIT")])
        self.assertEqual(self.edge.fetch(target).status, 401)
        self.assert_whole(self.fleet.load(self.edge.url, "--hashed", "--requests", 30, "--connections", 2))
        wait_until(lambda: self.edge.log().count(" /v1/b/") > 20)

    def test_the_warm_cache_gives_nothing_without_a_good_token(self):
        target = f"{self.stamped}/at/{patch(1)}"
        self.edge.fetch(target, self.token)
        warm = self.edge.fetch(target, self.fleet.token_for("bob"))
        self.assertEqual((warm.headers["X-Cache"], warm.body), ("HIT", canonical(patch(1))))

        brief = self.fleet.token_for("eve", "--expires-in-s", "1")
        time.sleep(1.1)
        for token in None, "nonsense", Fleet().token, brief:
            refused = self.edge.fetch(target, token)
            self.assertEqual((refused.status, json.loads(refused.body)["error"]["code"]), (401, "unauthorized"))
            self.assertEqual(refused.headers["Access-Control-Allow-Origin"], "*")
        self.assertEqual(self.edge.fetch(target, method="HEAD").status, 401)
        self.assertEqual(self.edge.fetch(target, **{"If-None-Match": warm.headers["ETag"]}).status, 401)
        self.assertEqual(self.edge.fetch(f"{target}?access_token={self.token}").status, 401)
        preflight = self.edge.fetch(target, method="OPTIONS", Origin="https://game.example")
        self.assertEqual((preflight.status, preflight.body), (204, b""))

        for replica in self.fleet.replicas:
            replica.stop()
        self.assertEqual(self.edge.fetch(target).status, 502)

    def test_a_tiles_token_stays_out_of_the_cache_key_and_the_logs(self):
        target = f"{self.stamped}/tiles/{MOON}/m2-0.1.0.0.glb"
        tokens = self.token, self.fleet.token_for("bob")
        replies = [self.edge.fetch(f"{target}?access_token={token}") for token in tokens]
        self.assertEqual([(r.status, r.headers["X-Cache"]) for r in replies], [(200, "MISS"), (200, "HIT")])
        self.assertEqual(self.edge.fetch(target).status, 401)
        wait_until(lambda: " HIT " in self.edge.log())
        for replica in self.fleet.replicas:
            replica.stop()
        self.assertEqual(self.edge.fetch(f"{target}?access_token={self.token}").status, 502)
        self.assertNotIn(self.token, self.edge.log())

    def test_the_viewer_is_public_and_the_metrics_are_not(self):
        self.assertIn(b"<canvas", self.edge.fetch("/").body)
        self.assertEqual(self.edge.fetch("/metrics").status, 404)

    def test_a_request_of_http_1_0_needs_no_host(self):
        for target in "/readyz", "/v1/universe", f"{self.stamped}/at/{patch(1)}":
            self.assertEqual(status_with_no_host(self.edge, target, self.token), 200)
        self.assertEqual(status_with_no_host(self.edge, "/v1/rooms/lobby/stream", self.token), 426)


class Rooms(FleetTest):
    def join(self, room):
        return Member(self.edge, room, token=self.token)

    def rooms_of(self, number):
        listed = orrery("room", "list", "--json", "--data-dir", self.fleet.folder / f"rooms-{number}")
        return {json.loads(line)["room"] for line in listed.stdout.splitlines()}

    def test_a_room_has_one_server_even_while_that_is_down(self):
        names = {f"room{n}" for n in range(24)}
        for name in names:
            with self.join(name) as member:
                self.assertEqual(member.act(spawn(name)), "ack")
        first, second = self.rooms_of(1), self.rooms_of(2)
        self.assertEqual((first | second, first & second), (names, set()))

        self.fleet.room_servers[0].stop(signal.SIGKILL)
        for name in names:
            for prefix in "/v1", self.stamped:
                # 426 is a server's answer to a request that is no WebSocket.
                self.assertEqual(self.edge.fetch(f"{prefix}/rooms/{name}/stream").status, 502 if name in first else 426)
        self.fleet.room_servers[0].start()
        for name in names:
            with self.join(name.replace("r", "%72")) as member:
                self.assertEqual(list(member.state["entities"]), [f"ship.{name}"])

    def add_room_server(self):
        """Gives the new list."""
        added = self.fleet.serve("--data-dir", self.fleet.folder / "rooms-3")
        listed = self.fleet.servers_conf.replace("consistent;", f"consistent; server 127.0.0.1:{added.port} max_fails=0;")
        self.edge.reload(listed)
        return listed

    def test_no_room_starts_afresh_when_one_server_takes_the_place_of_another(self):
        self.make_rooms(f"room{n}" for n in range(24))
        self.edge.reload(self.add_room_server().replace(f"server 127.0.0.1:{self.fleet.room_servers[1].port} max_fails=0;", ""))
        self.assertEqual({self.status_of_joining(name) for name in self.rooms_of(2)}, {503})

    def make_rooms(self, names):
        for name in names:
            with self.join(name) as member:
                self.assertEqual((member.state["entities"], member.act(spawn(name))), ({}, "ack"))

    def assert_kept(self, names):
        for name in names:
            with self.join(name) as member:
                self.assertEqual(list(member.state["entities"]), [f"ship.{name}"])

    def status_of_joining(self, name):
        with self.edge.connect() as tcp:
            tcp.sendall(UPGRADE.replace(b"/v1/", f"/v1/rooms/{name}/".encode()))
            return int(tcp.recv(99).split()[1])

    def test_no_room_starts_afresh_when_a_server_is_added_is_down_or_is_left_out(self):
        old, new = ({f"{age}{n}" for n in range(40)} for age in ("old", "new"))
        self.make_rooms(old)
        self.add_room_server()
        self.assert_kept(old)
        self.make_rooms(new)
        on_third = self.rooms_of(3)
        self.assertTrue(set() < on_third < new)

        first = self.fleet.room_servers[0]
        first.stop()
        self.assertEqual({self.status_of_joining(name) for name in self.rooms_of(1) | {"unmade"}}, {502})
        first.start()

        # As an nginx that has not been reloaded yet sees it.
        self.edge.reload(self.fleet.servers_conf)
        self.assertEqual({self.status_of_joining(name) for name in on_third | {"unmade"}}, {503})
        self.assert_kept(old | new - on_third)

        # The guide's steps for retiring a server.
        for name in on_third:
            backup = self.fleet.folder / f"{name}.sqlite"
            run(PROGRAM, "room", "backup", name, backup, "--data-dir", self.fleet.folder / "rooms-3")
            run(PROGRAM, "room", "restore", name, backup, "--data-dir", self.fleet.folder / "rooms-1")
        for number in 1, 2:
            (self.fleet.folder / f"rooms-{number}/room-servers.json").unlink()
        self.assert_kept(old | new)
        self.make_rooms(["unmade"])

    def test_a_client_cannot_have_a_room_made_without_the_search(self):
        self.make_rooms(names := [f"room{n}" for n in range(12)])
        self.add_room_server()
        for name in names:
            with Member(self.edge, name, "Orrery-Room-Search: no\r\nOrrery-Room-Servers: a,b,c,d\r\n", token=self.token) as member:
                self.assertEqual(list(member.state["entities"]), [f"ship.{name}"])
        self.make_rooms(["another"])


class WithoutTokens(unittest.TestCase):
    def test_nginx_never_makes_a_client_look_local(self):
        server = self.enterContext(Server("--allow-host", "game.example"))
        listed = re.sub(r"(server 127.0.0.1):\d+(.*\n)(  server .*\n)*", rf"\1:{server.port}\2", (DEPLOY / "nginx/servers.conf").read_text())
        edge = Edge(self.enterContext(ExitStack()), listed)
        cached = f"/v1/u/{edge.fetch('/healthz').headers['Orrery-Stamp']}/universe/published"
        for target in "/v1/universe", cached, cached:
            self.assertEqual([edge.fetch(target, Host=host).status for host in ("game.example", "other.example")], [200, 403])
            self.assertEqual(edge.fetch(target, Origin="https://other.example").status, 403)
            self.assertEqual(status_with_no_host(edge, target), 403)
        with Member(edge) as member:
            self.assertIn("only one who may write", member.welcome["message"])


class TwoStamps(FleetTest):
    """The steps of the operator's guide. Each load verifies its own universe's bytes, so a mix would fail it."""

    def route(self, default, stamps):
        lines = "".join(f"{stamp} {upstream};" for upstream, stamp in stamps.items())
        servers = "".join(f"server 127.0.0.1:{replica.port} max_fails=0;" for replica in self.next)
        self.edge.reload(self.fleet.servers_conf.replace("default current;", f"default {default}; {lines}") +
                         f"upstream next {{ {servers} }}")
        self.assertEqual(self.edge.fetch("/healthz").headers["Orrery-Stamp"], stamps[default])

    def load_under(self, stamp, *universe):
        url = f"{self.edge.url}/v1/u/{stamp}"
        self.keep_loading(url, *universe)
        # The storm makes its sockets come back through each new configuration.
        self.keep_loading(url.replace("http", "ws") + "/stream", "--scenario", "reconnect-storm", *universe)

    def test_no_client_gets_a_mix_through_an_upgrade_and_a_rollback(self):
        self.next = [self.fleet.serve("--seed", "next") for _ in range(2)]
        stamps = {"current": self.fleet.stamp, "next": self.next[0].fetch("/healthz").headers["Orrery-Stamp"]}
        self.load_under(stamps["current"])
        self.await_work(*self.fleet.replicas)
        self.route("current", stamps)
        self.load_under(stamps["next"], "--seed", "next")
        self.await_work(*self.next)
        for default in "next", "current":
            self.route(default, stamps)
            self.await_work(*self.next)
            self.await_work(*self.fleet.replicas)
        for loads in self.traffic.values():
            for load in loads:
                self.assert_whole(load)

    def test_a_client_whose_stamp_is_retired_is_told_so_and_gets_nothing_of_the_new_one(self):
        long = "--connections", 6, "--requests", 3000, "--rate", 300
        loads = [self.fleet.load(self.edge.stream_url, *long), self.fleet.load(self.edge.url + self.stamped, *long)]
        wait_until(lambda: sum(replica.metric("orrery_websockets") for replica in self.fleet.replicas) == 6)
        wait_until(lambda: " MISS " in self.edge.log())
        self.await_work(*self.fleet.replicas)
        for replica in self.fleet.replicas:
            replica.stop()
            replica.flags += ["--seed", "next"]
            replica.start()
        for load in loads:
            summary = load.summary()
            self.assertEqual(summary["differing"], 0)
            self.assertGreater(summary["verified"], 0)
            self.assertIn("stale_stamp", " ".join(summary["failures"]))


class CutReplies(unittest.TestCase):
    def test_a_reply_that_a_proxy_cuts_short_is_asked_for_once_more(self):
        server, asked = self.enterContext(Server()), Counter()

        class Cutter(BaseHTTPRequestHandler):
            def do_GET(self):
                body = server.fetch(self.path)[1]
                asked[self.path] += 1
                is_cut = "/at/" in self.path and asked[self.path] <= cuts
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n" % len(body) + body[:-1 if is_cut else None])

        proxy = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Cutter))
        Thread(target=proxy.serve_forever).start()
        self.addCleanup(proxy.shutdown)
        for cuts, status in (1, 0), (2, 1):
            asked.clear()
            load = orrery("load", "--verify", "--requests", "8", "--connections", "2", "--url", f"http://127.0.0.1:{proxy.server_port}")
            self.assertEqual(load.returncode, status, load.stderr)
