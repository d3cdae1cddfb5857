"""Clients that misbehave, on real sockets. After each, the server must still serve the others."""

import contextlib
import json
import pathlib
import select
import time

from harness import (BINARY, CLOSE, CONTINUATION, PING, PONG, PROGRAM, TEXT, UPGRADE, ProgramTest, RawStream, canonical,
                     frame, get, patch, pipelined_bodies, read_to_end, wait_until)


def drip_until_dropped(tcp, data, interval_s):
    """Sends a byte at a time, and gives whether the server hung up before the last."""
    for byte in data:
        if select.select([tcp], [], [], interval_s)[0]:
            return True
        tcp.send(bytes([byte]))
    return False


def running_threads(server):
    """One that waits for a core counts too, so a busy machine hides none."""
    states = []
    for thread in pathlib.Path(f"/proc/{server.process.pid}/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            states.append((thread / "stat").read_text().rsplit(")", 1)[1].split()[0])
    return states.count("R")


def wait_until_at_rest(server):
    """Never returns for a server that spins. One look could miss work that passes between two threads."""
    wait_until(lambda: sum(running_threads(server) for _ in range(20)) == 0)


class Faults(ProgramTest):
    def assert_holds_nothing(self, server):
        wait_until(lambda: server.metric("orrery_connections") == 1)  # The one that asks.
        wait_until(lambda: server.metric("orrery_websockets") == 0)
        self.assertEqual((server.metric("orrery_open_gets"), server.metric("orrery_queued_bytes")), (0, 0))
        self.assert_serves(server)

    def test_a_client_that_vanishes_mid_message_takes_its_work_with_it(self):
        server = self.serve()
        for leave in RawStream.vanish, RawStream.__exit__:
            stream = RawStream(server)
            stream.send(*map(get, range(4000)))
            stream.tcp.sendall(frame(get(4000))[:20])
            stream.receive()
            leave(stream)
        self.assert_holds_nothing(server)
        self.assertLess(server.metric('orrery_generated_total{kind="patch"}'), 500)

    def test_a_request_that_comes_a_byte_a_second_is_dropped_while_others_are_served(self):
        server = self.serve("--request-timeout-ms", 1500)
        with server.connect() as tcp:
            tcp.send(UPGRADE[:1])
            self.assert_serves(server)
            self.assertTrue(drip_until_dropped(tcp, UPGRADE[1:20], 1))
        self.assert_holds_nothing(server)

    def test_a_message_that_comes_a_byte_at_a_time_is_read(self):
        with RawStream(self.serve()) as stream:
            self.assertFalse(drip_until_dropped(stream.tcp, frame(get(1)), 0.002))
            self.assertEqual(stream.receive()[0], BINARY)

    def test_connections_that_say_nothing_or_answer_no_ping_are_dropped(self):
        server = self.serve("--handshake-timeout-ms", 500, "--ping-interval-ms", 100, "--idle-timeout-ms", 600)
        with server.connect() as silent, RawStream(server) as deaf:
            self.assertEqual(read_to_end(silent), b"")
            self.assertEqual(deaf.receive()[0], PING)
            self.assertEqual(deaf.receive_close()[0], 1001)

    def test_a_fragmented_message_is_joined_around_a_ping_and_through_a_character(self):
        text = get(1, note="é").replace("\\u00e9", "é").encode()
        cut = text.index("é".encode()) + 1
        with RawStream(self.serve()) as stream:
            stream.tcp.sendall(frame(text[:5], TEXT, False) + frame("hi", PING) + frame("", CONTINUATION, False) +
                               frame(text[5:cut], CONTINUATION, False) + frame(text[cut:], CONTINUATION))
            self.assertEqual(stream.receive(), (PONG, b"hi"))
            self.assertEqual(stream.receive()[0], BINARY)

    def test_a_message_sent_with_the_handshake_is_not_lost(self):
        with RawStream(self.serve(), frame(get(1))) as stream:
            self.assertEqual(stream.receive()[0], BINARY)

    def test_broken_frames_get_their_close_codes(self):
        server = self.serve()
        endless = frame("x" * 30_000, TEXT, False) + 3 * frame("x" * 30_000, CONTINUATION, False)
        unmasked = b"\x81\x02{}"
        for data, code in (frame(b'{"type":"\xff"}'), 1007), (unmasked, 1002), (frame("", 3), 1002), (endless, 1009):
            with RawStream(server) as stream:
                stream.send(*map(get, range(20)))
                stream.tcp.sendall(data)
                self.assertEqual(stream.receive_close()[0], code)
        self.assert_holds_nothing(server)

    def test_a_close_that_crosses_the_clients_own_still_ends_the_connection(self):
        server = self.serve()
        stale_hello = frame(json.dumps({"type": "hello", "stamp": "0" * 64}))
        for last in frame(b"", CLOSE), frame(b"\xff"), frame(b"", CONTINUATION):
            for between in range(8):
                with RawStream(server) as stream:
                    stream.tcp.sendall(stale_hello + frame("{}") * between + last)
                    stream.receive_close()
        self.assert_holds_nothing(server)

    def test_a_message_that_turns_out_broken_after_our_close_still_ends_the_connection(self):
        server = self.serve("--ping-interval-ms", 100, "--idle-timeout-ms", 300)
        with RawStream(server) as stream:
            broken = frame(b"ab\xff")
            stream.tcp.sendall(broken[:-1])
            self.assertEqual(stream.receive_close()[0], 1001)
            stream.tcp.sendall(broken[-1:])
            self.assertEqual(read_to_end(stream.tcp), b"")
        self.assert_holds_nothing(server)

    def test_hot_patches_come_whole_between_pongs_to_a_reader_that_lets_them_back_up(self):
        server = self.serve()
        expected = [canonical(patch(n)) for n in range(3)]
        with RawStream(server) as stream:
            stream.send(*(get(id, patch(id // 100)) for id in range(300)))
            for turn in range(300):
                if turn % 30 == 0:
                    stream.tcp.sendall(frame(b"here", PING))
                    time.sleep(0.02)
                while (message := stream.receive()) == (PONG, b"here"):
                    pass
                self.assertEqual(message[1][16:], expected[int.from_bytes(message[1][:4], "little") // 100])
        files = pathlib.Path(f"/proc/{server.process.pid}/fd").iterdir()
        self.assertTrue(any("orrery-hot" in str(file.resolve()) for file in files))

    def test_hot_patches_come_whole_over_http_on_each_socket_thread(self):
        server = self.serve("--io-threads", 2)
        expected = [canonical(patch(n)) for n in range(2)]
        for _ in range(2):
            with server.connect() as tcp:
                bodies = pipelined_bodies(tcp, ["/v1/at/" + patch(n // 200) for n in range(400)])
                self.assertTrue(all(body == expected[n // 200] for n, body in enumerate(bodies)))

    def test_a_client_that_stops_reading_costs_a_few_patches_and_is_then_dropped(self):
        server = self.serve("--write-timeout-ms", 500)
        with RawStream(server) as stream:
            stream.send(*map(get, range(4000)))
            self.assert_holds_nothing(server)
        self.assertLess(server.metric('orrery_generated_total{kind="patch"}'), 100)

    def test_a_client_that_floods_and_never_reads_its_errors_is_held_back(self):
        server = self.serve("--write-timeout-ms", 500)
        with RawStream(server) as stream, self.assertRaises(ConnectionError):
            for _ in range(1000):
                stream.tcp.sendall(frame("nonsense") * 10_000)
        self.assert_holds_nothing(server)

    def test_when_descriptors_run_out_it_neither_spins_nor_stops_accepting(self):
        if b"__ubsan_handle_dynamic_type_cache_miss" in pathlib.Path(PROGRAM).read_bytes():
            self.skipTest("the sanitizer checks types through a new pipe, and without one calls every object invalid")
        server = self.serve(wrapper=["prlimit", "--nofile=40:40"])
        with RawStream(server) as early, contextlib.ExitStack() as crowd:
            early.send(get(1))
            early.receive()
            for _ in range(60):
                crowd.enter_context(server.connect())
            wait_until(lambda: "cannot accept" in server.log())
            wait_until_at_rest(server)
            early.send(get(2))
            self.assertEqual(early.receive()[0], BINARY)
        self.assert_holds_nothing(server)
        self.assertEqual(server.log().count("cannot accept"), 1)

    def test_what_is_not_http_or_is_too_large_gets_an_error_and_a_close(self):
        server = self.serve()
        post = b"POST /v1/sample/x HTTP/1.1\r\nHost: localhost\r\n"
        for request, status, code in [
            (b"\x16\x03\x01\x02\x00\x01\x00\r\n\r\n", 400, "bad_message"),
            (b"GET /" + b"x" * 100_000 + b" HTTP/1.1\r\n\r\n", 431, "too_large"),
            (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 20_000 + b"\r\n", 431, "too_large"),
            (post + b"Content-Length: 99999999999\r\n\r\n", 413, "too_large"),
            (post + b"Transfer-Encoding: chunked\r\n\r\n" + (b"1000\r\n" + b"x" * 4096 + b"\r\n") * 200, 413, "too_large"),
            (UPGRADE.replace(b"13", b"8").replace(b"keep-alive", b"close"), 400, "bad_message"),
        ]:
            with server.connect() as tcp:
                tcp.sendall(request)
                head, body = read_to_end(tcp).split(b"\r\n\r\n")
            self.assertEqual((int(head[9:12]), json.loads(body)["error"]["code"]), (status, code))
            self.assertIn(b"Orrery-Stamp", head)
        self.assert_holds_nothing(server)

    def test_a_search_stops_when_its_client_leaves(self):
        server = self.serve("--max-sky-stars", 10**6)
        with server.connect() as tcp:
            tcp.sendall(b"GET /v1/sky?from=g:milky-way/s:SOL&to_mag=9 HTTP/1.1\r\nHost: localhost\r\n\r\n")
            wait_until(lambda: server.metric("orrery_open_searches") == 1)
            self.assert_serves(server)
        wait_until(lambda: server.metric("orrery_open_searches") == 0)
        wait_until_at_rest(server)
        # A search that ran on to its end would have left megabytes in the cache.
        self.assertLess(server.metric("orrery_cache_bytes"), 100_000)
