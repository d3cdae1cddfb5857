"""A client that does as little as it can, so that it leaves the cores to the server."""

import time

from harness import PATCH_BYTES, RawStream, frame, get

# A WebSocket frame's header, the piece's header, and the patch.
MESSAGE_BYTES = 4 + 16 + PATCH_BYTES
LANDING_BODIES = "2.0", "2", "3", "4.1", "0", "5.5"


def landings():
    """The 6,270 patches of the six landings."""
    def block(share, level):
        first = max(0, min(int(share * 2**level) - 4, 2**level - 8))
        return range(first, min(first + 8, 2**level))

    return [f"g:milky-way/s:SOL/b:{body}/r:4.{level}.{i}.{j}" for body in LANDING_BODIES for level in range(19)
            for j in block(0.61, level) for i in block(0.37, level)]


def framed_gets(addresses, first_id=0):
    return b"".join(frame(get(first_id + n, address)) for n, address in enumerate(addresses))


def drain(stream, patches, room=memoryview(bytearray(4 * MESSAGE_BYTES))):
    """Copies so many raw patches out of the socket. An error in their place puts the frames out of step, and fails."""
    for _ in range(patches // 4):
        assert stream.reader.readinto(room) == len(room) and room[0] == room[3 * MESSAGE_BYTES] == 0x82
    for _ in range(patches % 4):
        assert len(stream.receive()[1]) == 16 + PATCH_BYTES


def patches_per_s(server, addresses):
    gets = framed_gets(addresses)
    with RawStream(server) as stream:
        began = time.perf_counter()
        stream.tcp.sendall(gets)
        drain(stream, len(addresses))
        return len(addresses) / (time.perf_counter() - began)
