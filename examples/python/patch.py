"""Writes one patch of the Moon to standard output: python3 patch.py PATH/TO/liborrery.so"""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_size_t, c_void_p

orrery = ctypes.CDLL(sys.argv[1])
orrery.orrery_error_message.restype = c_char_p
orrery.orrery_universe_create.argtypes = [c_char_p, c_size_t, POINTER(c_void_p)]
orrery.orrery_universe_destroy.argtypes = [c_void_p]
orrery.orrery_bytes.argtypes = [c_void_p, c_char_p, c_void_p, c_size_t, POINTER(c_size_t)]


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(orrery.orrery_error_message().decode())


seed = "orrery".encode()
universe = c_void_p()
check(orrery.orrery_universe_create(seed, len(seed), byref(universe)))

patch, size = ctypes.create_string_buffer(52844), c_size_t()
check(orrery.orrery_bytes(universe, b"g:milky-way/s:SOL/b:2.0/r:4.12.1515.2498", patch, len(patch), byref(size)))
orrery.orrery_universe_destroy(universe)
sys.stdout.buffer.write(patch.raw)
