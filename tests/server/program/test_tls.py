"""TLS, through Python's `ssl` and `websockets`."""

import asyncio
import contextlib
import json
import pathlib
import signal
import ssl
import subprocess
import time
import warnings
from unittest import mock

import websockets

from harness import (BINARY, PATIENCE_S, ProgramTest, RawStream, canonical, get, make_certificate, orrery, patch,
                     pipelined_bodies, read_to_end, wait_until)
from storm import allow_descriptors, arrive, probing


class Tls(ProgramTest):
    def setUp(self):
        super().setUp()
        self.certificate, self.key = make_certificate(self.folder)

    def serve_tls(self, *arguments):
        return self.serve("--tls-cert", self.certificate, "--tls-key", self.key, *arguments, trusted=self.certificate)

    def test_patches_come_whole_to_a_reader_that_lets_them_back_up(self):
        server = self.serve_tls()
        expected = canonical(patch(1))

        async def fetch_slowly():
            async with websockets.connect(server.stream_url, ssl=server.tls, max_queue=1) as socket:
                for id in range(200):
                    await socket.send(get(id, patch(1)))
                await asyncio.sleep(0.2)
                return {(await socket.recv())[16:] for _ in range(200)}

        self.assertEqual(asyncio.run(fetch_slowly()), {expected})
        self.assertEqual(server.fetch("/v1/at/" + patch(1)), (200, expected))
        with server.connect() as tcp:
            self.assertEqual(set(pipelined_bodies(tcp, ["/v1/at/" + patch(1)] * 200)), {expected})

    def test_the_files_may_have_any_line_ends(self):
        for path, end in (self.certificate, "\r\n"), (self.key, "\r"):
            pathlib.Path(path).write_text(pathlib.Path(path).read_text(), newline=end)
        self.assert_serves(self.serve_tls())

    def test_version_1_2_is_the_oldest_taken(self):
        server = self.serve_tls()
        server.tls.maximum_version = ssl.TLSVersion.TLSv1_2
        self.assert_serves(server)
        with warnings.catch_warnings(action="ignore"):
            server.tls.minimum_version = server.tls.maximum_version = ssl.TLSVersion.TLSv1_1
        server.tls.set_ciphers("ALL:@SECLEVEL=0")
        self.assertRaisesRegex(ssl.SSLError, "ALERT_PROTOCOL_VERSION", server.connect)

    def test_plain_text_on_the_tls_port_is_told_what_is_wrong(self):
        server = self.serve_tls("--handshake-timeout-ms", 1000)
        with server.connect(plain=True) as http, server.connect(plain=True) as noise, server.connect(plain=True) as silent:
            http.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            noise.sendall(b"hello there, is anyone in?\n")
            self.assertIn("https://", json.loads(read_to_end(http).split(b"\r\n\r\n")[1])["error"]["message"])
            self.assertNotIn(b"HTTP", read_to_end(noise) + read_to_end(silent))
        self.assert_serves(server)

    def test_sighup_replaces_the_certificate_without_dropping_anyone_and_keeps_it_if_the_new_is_bad(self):
        server = self.serve_tls()
        with RawStream(server) as stream:
            make_certificate(self.folder)
            server.process.send_signal(signal.SIGHUP)
            wait_until(lambda: "reloaded the TLS certificate" in server.log())
            self.assertRaises(ssl.SSLCertVerificationError, server.connect)
            server.tls = ssl.create_default_context(cafile=self.certificate)
            self.write("server.key", "half written")
            server.process.send_signal(signal.SIGHUP)
            wait_until(lambda: "kept the old TLS certificate" in server.log())
            self.assert_serves(server)
            stream.send(get(1))
            self.assertEqual(stream.receive()[0], BINARY)

    def test_an_expired_certificate_replaces_no_good_one_and_is_warned_of_at_the_start(self):
        server = self.serve_tls()
        subprocess.run(["openssl", "x509", "-in", self.certificate, "-key", self.key, "-days", "0", "-out", self.certificate],
                       check=True, capture_output=True)
        time.sleep(1.1)  # It ends in the second that it was made: OpenSSL 3.5 refuses fewer days.
        self.assertFalse(server.reload())
        self.assertIn("the new one has expired", server.log())
        self.assert_serves(server)
        self.assertIn("certificate has expired", self.serve_tls().log())

    @mock.patch("harness.PATIENCE_S", 10 * PATIENCE_S)  # A probe waits behind all of the handshakes.
    def test_two_thousand_clients_come_to_a_cold_server_at_once_while_its_probes_answer(self):
        if not allow_descriptors(2100):
            self.skipTest("this user may open too few files")
        server = self.serve_tls("--handshake-timeout-ms", 10**6)
        with probing(server.fetch) as answers, contextlib.ExitStack() as stack:
            arrive(server, 2000, stack)
            self.assertEqual(server.metric("orrery_websockets"), 2000)
        self.assertEqual({status for status, _ in answers}, {200})

    def test_silent_peers_do_not_hold_up_shutdown(self):
        server = self.serve_tls("--handshake-timeout-ms", 10**6, "--write-timeout-ms", 10**6)
        with server.connect(plain=True), server.connect(), RawStream(server), RawStream(server) as stalled:
            stalled.send(*map(get, range(1000)))
            stalled.receive()
            server.process.terminate()
            self.assertEqual(server.process.wait(PATIENCE_S), 0)

    def test_a_bad_certificate_or_key_stops_the_start_with_its_cause(self):
        other_key = make_certificate(self.folder, "other")[1]
        for certificate, key, cause in [(self.certificate, other_key, "does not belong"), (self.key, self.key, "PEM chain"),
                                        (self.certificate, self.folder + "/missing", "--tls-key: cannot read")]:
            self.assert_refused(orrery("serve", "--listen", "127.0.0.1:0", "--tls-cert", certificate, "--tls-key", key),
                                1, cause)
        self.assert_refused(orrery("serve", "--tls-cert", self.certificate), 2, "go together")
