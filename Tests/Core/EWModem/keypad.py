"""The library's dialer and tone receivers through ctypes, and sounds made without them."""

import ctypes
from collections import namedtuple
from ctypes import byref, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

import numpy as np
from scipy.signal import fftconvolve

from libewallet import CONSTANTS, call

KEYS = "123A456B789C*0#D"
ROWS = (697, 770, 852, 941)
COLUMNS = (1209, 1336, 1477, 1633)

Heard = namedtuple("Heard", "text start end")


class Key(ctypes.Structure):
    _fields_ = (("size", c_uint32), ("key", c_uint32), ("start", c_uint64), ("end", c_uint64))


class Message(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("trouble", c_int32),
        ("start", c_uint64),
        ("end", c_uint64),
        ("text", c_void_p),
        ("length", c_size_t),
    )


def create(kind, *settings):
    """An object's handle, which keeps its memory alive."""
    size, handle = c_size_t(), c_void_p()
    call(f"{kind}_size", *settings, byref(size))
    handle.memory = (c_uint64 * (size.value // 8 + 1))()
    call(f"{kind}_init", handle.memory, size, *settings, byref(handle))
    return handle


def dial(kind, text, rate, *settings):
    dialer, count = create("dialer", rate), c_size_t()
    call(f"dialer_start_{kind}", dialer, text.encode(), c_size_t(len(text.encode())), *settings)
    call("dialer_remaining", dialer, byref(count))
    samples = np.empty(count.value, np.int16)
    call("dialer_pull", dialer, samples.ctypes, c_size_t(len(samples)), byref(count))
    return samples


def pcm(sound):
    """16-bit samples as they are; floats have a full scale of 1."""
    if sound.dtype == np.int16:
        return np.ascontiguousarray(sound)
    return np.clip(np.round(sound * 32768), -32768, 32767).astype(np.int16)


def events(kind, settings, event, sound):
    receiver, rest, used = create(kind, *settings), pcm(sound), c_size_t()
    event.size = ctypes.sizeof(event)
    while True:
        is_over = len(rest) == 0
        if is_over:
            call(f"{kind}_finish", receiver)
        else:
            call(f"{kind}_push", receiver, rest.ctypes, c_size_t(len(rest)), byref(used))
            rest = rest[used.value :]
        while found := call(f"{kind}_poll", receiver, byref(event)):
            yield found, event
        if is_over:
            return


def presses(sound, rate):
    return [
        Heard(chr(key.key), key.start, key.end)
        for kind, key in events("dtmf_receiver", [rate], Key(), sound)
        if kind == CONSTANTS["DTMF_RELEASED"]
    ]


def keys_in(sound, rate):
    return "".join(press.text for press in presses(sound, rate))


def messages(sound, rate, crc=True):
    """A damaged message has its error code for a text."""
    return [
        Heard(one.trouble or ctypes.string_at(one.text, one.length).decode(), one.start, one.end)
        for _, one in events("digits_receiver", [int(not crc), rate], Message(), sound)
    ]


def sine(hertz, count, rate, random):
    return np.sin(2 * np.pi * (hertz * np.arange(count) / rate + random.random()))


def keyed(keys, rate, tone=40, pause=40, level=-12, twist=0, off=(0, 0), scatter=5, seed=0):
    """Keys with hard edges and random phases. `level` is the low tone's in dB, `twist` the high
    tone's above it, and `off` each one's error in percent. Times are in ms, and each pause is up
    to `scatter` longer, so that the keys fall at every alignment."""
    random = np.random.default_rng(seed)
    count = round(tone * rate / 1000)
    parts = []
    for key in keys:
        row, column = divmod(KEYS.index(key), 4)
        low = sine(ROWS[row] * (1 + off[0] / 100), count, rate, random)
        high = sine(COLUMNS[column] * (1 + off[1] / 100), count, rate, random)
        gap = np.zeros(round((pause + scatter * random.random()) * rate / 1000))
        parts += [10 ** (level / 20) * (low + 10 ** (twist / 20) * high), gap]
    return np.concatenate(parts)


def in_room(sound, rate, decay, direct, seed=0):
    """With an echo that falls 60 dB in `decay` seconds and has `direct` dB less energy."""
    time = np.arange(int(decay * rate)) / rate
    tail = np.random.default_rng(seed).normal(size=len(time)) * 10 ** (-3 * time / decay)
    response = tail * 10 ** (-direct / 20) / np.linalg.norm(tail)
    response[0] = 1
    return fftconvolve(sound, response / np.linalg.norm(response))


def with_noise(sound, level, seed=0):
    """With white noise of `level` dB, where a full-scale sine is 0."""
    return sound + np.random.default_rng(seed).normal(0, 10 ** (level / 20) / 2**0.5, len(sound))
