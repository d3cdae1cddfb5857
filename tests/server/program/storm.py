"""Many clients that arrive over TLS at once, and a prober beside them."""

import contextlib
import io
import multiprocessing
import resource
import ssl
import time

from harness import BINARY, PATCH_BYTES, UPGRADE, RawStream, frame, get


def allow_descriptors(count):
    """Gives whether this process may now open so many."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    return most >= count


class Arrival(io.RawIOBase):
    """A TLS client whose hello is made before it connects. To a RawStream it is both the server and the socket."""

    def __init__(self, server):
        self.incoming, self.outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self.tls = server.tls.wrap_bio(self.incoming, self.outgoing, server_hostname="127.0.0.1")
        with contextlib.suppress(ssl.SSLWantReadError):
            self.tls.do_handshake()

    def say_hello(self, tcp):
        self.tcp = tcp
        tcp.sendall(self.outgoing.read())

    def retry(self, step):
        while True:
            try:
                return step()
            except ssl.SSLWantReadError:
                received = self.tcp.recv(1 << 16)
                self.incoming.write(received) if received else self.incoming.write_eof()

    def connect(self):
        return self

    def sendall(self, data):
        if data:
            self.tls.write(data)
            self.tcp.sendall(self.outgoing.read())

    def makefile(self, _):
        return io.BufferedReader(self)

    def readable(self):
        return True

    def readinto(self, room):
        return self.retry(lambda: self.tls.read(len(room), room))


def arrive(server, count, stack):
    """Every client sends its TLS hello before any reads a byte. Gives their streams, once each has a patch of its own."""
    arrivals = [Arrival(server) for _ in range(count)]
    for arrival in arrivals:
        arrival.say_hello(stack.enter_context(server.connect(plain=True)))
    for id, arrival in enumerate(arrivals):
        arrival.retry(arrival.tls.do_handshake)
        arrival.sendall(UPGRADE + frame(get(id)))
    streams = [stack.enter_context(RawStream(arrival, request=b"")) for arrival in arrivals]
    for id, stream in enumerate(streams):
        opcode, payload = stream.receive()
        assert (opcode, payload[:4], len(payload)) == (BINARY, id.to_bytes(4, "little"), 16 + PATCH_BYTES)
    return streams


@contextlib.contextmanager
def probing(fetch):
    """Asks /readyz from another process. The list that it gives is filled at the end, with each status and its wait."""
    def probe():
        answers = []
        while not answers or not theirs.poll(0.02):
            began = time.perf_counter()
            try:
                status = fetch("/readyz")[0]
            except OSError as error:
                status = repr(error)
            answers.append((status, time.perf_counter() - began))
        theirs.send(answers)

    ours, theirs = multiprocessing.Pipe()
    prober = multiprocessing.Process(target=probe, daemon=True)
    prober.start()
    answers = []
    try:
        yield answers
    finally:
        ours.send("stop")
        answers += ours.recv()
        prober.join()
