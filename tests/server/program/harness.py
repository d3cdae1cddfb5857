"""Starts the built program on loopback, and speaks to it at the level of bytes."""

import http.client
import json
import os
import re
import signal
import socket
import ssl
import struct
import subprocess
import tempfile
import time
import unittest

PROGRAM = os.environ["ORRERY_TEST_PROGRAM"]
MOON = "g:milky-way/s:SOL/b:2.0"
PATCH_BYTES = 52844
PATIENCE_S = 30  # Only a failing test waits this long.
CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10


def patch(n):
    return f"{MOON}/r:4.18.{1000 + n % 100_000}.{7 + n // 100_000}"


def get(id, address=None, **more):
    return json.dumps({"type": "get", "id": id, "address": address or patch(id), **more})


def environment(**variables):
    return {**{k: v for k, v in os.environ.items() if not k.startswith("ORRERY_")}, **variables}


def orrery(*arguments, given=None, **variables):
    """`given` is its standard input."""
    return subprocess.run([PROGRAM, *arguments], input=given, capture_output=True, timeout=PATIENCE_S,
                          env=environment(**variables))


def canonical(address):
    return orrery("get", "--format", "raw", address).stdout


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "the awaited condition never came true"
        time.sleep(0.01)


def make_certificate(folder, name="server", algorithm=("ec", "-pkeyopt", "ec_paramgen_curve:P-256")):
    """Gives the paths of a new self-signed certificate for 127.0.0.1 and of its key."""
    paths = f"{folder}/{name}.crt", f"{folder}/{name}.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", *algorithm, "-nodes",
                    "-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1", "-days", "2",
                    "-out", paths[0], "-keyout", paths[1]], check=True, capture_output=True)
    return paths


def fetch_over(tcp, target, **headers):
    connection = http.client.HTTPConnection("127.0.0.1")
    connection.sock = tcp
    connection.request("GET", target, headers={name.replace("_", "-"): value for name, value in headers.items()})
    with connection.getresponse() as reply:
        return reply.status, reply.read()


def pipelined_bodies(tcp, targets):
    """Asks for all at once, and lets the replies back up before it reads them."""
    tcp.sendall(b"".join(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() for target in targets))
    time.sleep(0.1)
    with tcp.makefile("rb") as reader:
        for _ in targets:
            assert reader.readline() == b"HTTP/1.1 200 OK\r\n"
            yield reader.read(int(http.client.parse_headers(reader)["Content-Length"]))


def cpu_s_of(pid):
    with open(f"/proc/{pid}/stat") as stat:
        return sum(map(int, stat.read().rsplit(")", 1)[1].split()[11:13])) / os.sysconf("SC_CLK_TCK")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def can_unshare(*flags):
    """Whether this user may make such namespaces."""
    return subprocess.run(["unshare", "--map-root-user", *flags, "true"], capture_output=True).returncode == 0


class Server:
    """`orrery serve` on a free port, or with `port=None` where its settings say. `trusted` is the certificate to trust."""

    def __init__(self, *arguments, trusted=None, wrapper=(), host="127.0.0.1", port=0, program=PROGRAM, **variables):
        self.log_file = tempfile.TemporaryFile("a+")
        self.state_folder = tempfile.TemporaryDirectory()
        variables.setdefault("XDG_STATE_HOME", self.state_folder.name)
        listen = [] if port is None else ["--listen", f"{host}:{port}"]
        self.process = subprocess.Popen([*wrapper, program, "serve", *listen, *map(str, arguments)],
                                        stdout=subprocess.PIPE, stderr=self.log_file, text=True,
                                        env=environment(**variables))
        line = self.process.stdout.readline()
        match = re.fullmatch(rf"listening on (https?://{re.escape(host)}:(\d+))\n", line)
        assert match, f"the server printed {line!r} and logged {self.log()!r}"
        self.url, self.port = match[1], int(match[2])
        self.stream_url = self.url.replace("http", "ws", 1) + "/v1/stream"
        self.tls = ssl.create_default_context(cafile=trusted) if trusted else None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.process.terminate()
            status = self.process.wait(PATIENCE_S)
            assert status == 0, f"the server exited with {status} and logged {self.log()}"
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.log_file.close()
        self.state_folder.cleanup()

    def log(self):
        self.log_file.seek(0)
        return self.log_file.read()

    def connect(self, plain=False):
        tcp = socket.create_connection(("127.0.0.1", self.port), PATIENCE_S)
        tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self.tls.wrap_socket(tcp, server_hostname="127.0.0.1") if self.tls and not plain else tcp

    def fetch(self, target, **headers):
        """Gives the status and the body. An underscore in a header's name is a hyphen."""
        with self.connect() as tcp:
            return fetch_over(tcp, target, **headers)

    def metrics_port(self):
        """That of --metrics-listen, if it has one."""
        found = re.search(r"probes and metrics are on http://[\d.]+:(\d+)", self.log())
        return found and int(found[1])

    def probe(self, target):
        """As `fetch`, from the port for probes and metrics where there is one."""
        if not (port := self.metrics_port()):
            return self.fetch(target)
        with socket.create_connection(("127.0.0.1", port), PATIENCE_S) as tcp:
            return fetch_over(tcp, target)

    def metric(self, name):
        return float(re.search(rf"^{re.escape(name)} (\S+)$", self.probe("/metrics")[1].decode(), re.M)[1])

    def reload(self):
        """Sends SIGHUP, and gives whether all was taken."""
        def counts():
            return [self.metric(f'orrery_reloads_total{{result="{result}"}}') for result in ("ok", "failed")]

        before = counts()
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: counts() != before)
        return counts()[0] > before[0]

    def cpu_s(self):
        return cpu_s_of(self.process.pid)


def frame(payload, opcode=TEXT, final=True):
    """A client's frame. Its mask is zero, which leaves the payload as it is."""
    payload = payload.encode() if isinstance(payload, str) else payload
    size = len(payload)
    length = (bytes([0x80 | size]) if size < 126 else
              struct.pack("!BH", 0xFE, size) if size < 65536 else struct.pack("!BQ", 0xFF, size))
    return bytes([final << 7 | opcode]) + length + bytes(4) + payload


UPGRADE = (b"GET /v1/stream HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\n"
           b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n")


def read_to_end(tcp):
    """All that comes until the server closes or resets the connection."""
    received = b""
    try:
        while chunk := tcp.recv(1 << 16):
            received += chunk
    except ConnectionResetError:
        pass
    return received


class RawStream:
    """A WebSocket that can misbehave as no library would."""

    def __init__(self, server, first_bytes=b"", request=UPGRADE):
        self.tcp = server.connect()
        self.reader = self.tcp.makefile("rb")
        self.tcp.sendall(request + first_bytes)
        assert self.read_line().startswith(b"HTTP/1.1 101")
        while self.read_line() != b"\r\n":
            pass

    def read_line(self):
        if not (line := self.reader.readline()):
            raise ConnectionError("the server has gone")
        return line

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.reader.close()
        self.tcp.close()

    def send(self, *messages):
        self.tcp.sendall(b"".join(map(frame, messages)))

    def receive(self):
        """Gives the opcode and the payload."""
        first, size = self.reader.read(2)
        assert first & 0x80, "the server fragmented a message"
        if size >= 126:
            size = int.from_bytes(self.reader.read(2 if size == 126 else 8), "big")
        if len(payload := self.reader.read(size)) < size:
            raise ConnectionError("the server has gone")
        return first & 15, payload

    def receive_close(self):
        """Passes over all else, and gives the close's code and reason."""
        while (message := self.receive())[0] != CLOSE:
            pass
        return int.from_bytes(message[1][:2], "big"), message[1][2:].decode()

    def vanish(self):
        """Resets the connection."""
        self.tcp.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.__exit__()


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def serve(self, *arguments, **options):
        """The server is stopped after the test, and must then exit cleanly."""
        return self.enterContext(Server(*arguments, **options))

    def write(self, name, content):
        with open(f"{self.folder}/{name}", "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
        return file.name

    def assert_refused(self, run, status, *words):
        self.assertEqual((run.returncode, run.stdout), (status, b""), run.stderr)
        for word in words:
            self.assertIn(word, run.stderr.decode())

    def assert_serves(self, server):
        with RawStream(server) as stream:
            stream.send(get(1))
            opcode, payload = stream.receive()
            self.assertEqual((opcode, len(payload)), (BINARY, 16 + PATCH_BYTES))
