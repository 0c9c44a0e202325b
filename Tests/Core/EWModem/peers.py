"""Other DTMF implementations, and sound without keys. Run with audio files as arguments, it
counts each detector's false keys in them."""

import ctypes
import io
import re
import subprocess
import sys
from ctypes import c_void_p

import numpy as np
import soundfile
from scipy.signal import resample_poly

import families
from keypad import keys_in
from simulator.sound import from_samples, to_samples

spandsp = ctypes.CDLL("libspandsp.so.2")
spandsp.dtmf_rx_init.restype = spandsp.dtmf_tx_init.restype = c_void_p

SCRIPT = """Thank you for calling. All our agents are busy, so please hold the line. Oh, are you
there? I would like to order nine large oranges, a warm apple pie and a bowl of olives. Hello?
Who is it? Ah, no, our law firm is on the fourth floor, far from all the noise of the harbour."""
VOICES = ("en-us", "en+f2", "en+f4", "en+m3", "de+f3", "fr+f5", "it+m7", "es+f1")


def spandsp_hears(sound):
    """From 8 kHz sound."""
    state, found = c_void_p(spandsp.dtmf_rx_init(None, None, None)), b""
    samples, keys = to_samples(sound), ctypes.create_string_buffer(129)
    for first in range(0, len(samples), 8000):
        block = samples[first : first + 8000]
        spandsp.dtmf_rx(state, block.ctypes, len(block))
        count = spandsp.dtmf_rx_get(state, keys, 128)
        found += keys.raw[:count]
    spandsp.dtmf_rx_free(state)
    return found.decode()


def spandsp_dials(keys):
    state, samples = c_void_p(spandsp.dtmf_tx_init(None)), np.zeros(8000 * len(keys), np.int16)
    spandsp.dtmf_tx_put(state, keys.encode(), -1)
    count = spandsp.dtmf_tx(state, samples.ctypes, len(samples))
    spandsp.dtmf_tx_free(state)
    return from_samples(samples[:count])


def multimon_hears(sound):
    """From 22.05 kHz sound."""
    command = ["multimon-ng", "-q", "-c", "-a", "DTMF", "-t", "raw", "-"]
    done = subprocess.run(
        command, input=to_samples(sound).tobytes(), capture_output=True, check=True
    )
    return "".join(re.findall(r"DTMF: (.)", done.stdout.decode()))


def speech(voice, pitch=50):
    command = ["espeak-ng", "-v", voice, "-p", str(pitch), "--stdout", SCRIPT]
    return soundfile.read(
        io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)
    )


def music(seconds, seed=0, rate=22050):
    """Three voices of plucked notes with overtones, on the tempered scale from 196 to 1760 Hz."""
    random = np.random.default_rng(seed)
    time = np.arange(rate // 4) / rate
    beats = []
    for _ in range(4 * seconds):
        pitches = 440 * 2 ** (random.integers(-14, 25, 3) / 12)
        partials = [np.sin(2 * np.pi * n * p * time) / n for p in pitches for n in (1, 2, 3, 4)]
        beats.append(sum(partials) * np.exp(-6 * time))
    return np.concatenate(beats), rate


def false_keys(sound, rate):
    """How many keys eWallet, spandsp and multimon-ng hear, with the peak at half of full scale."""
    sound = sound / np.abs(sound).max() / 2
    narrow, wide = resample_poly(sound, 8000, rate), resample_poly(sound, 22050, rate)
    return np.array(
        [len(keys_in(narrow, 8000)), len(spandsp_hears(narrow)), len(multimon_hears(wide))]
    )


def compare_families(seeds):
    decoders = {"eWallet": lambda sound: keys_in(sound, 8000), "spandsp": spandsp_hears}
    for kind in families.KEYLESS:
        sounds = (families.keyless(kind, seed) for seed in seeds)
        counts = [[len(hear(sound)) for hear in decoders.values()] for sound in sounds]
        print(kind.__name__, len(seeds), *np.sum(counts, axis=0), sep="\t")
    dialled = [families.hand_dialled(seed) for seed in seeds[:1000]]
    for name, hear in decoders.items():
        heard = [(keys, hear(sound)) for keys, sound in dialled]
        right = sum(families.count_right(*pair) for pair in heard)
        extra = sum(len(found) for _, found in heard) - right
        print(f"{name} reads {right} of {10 * len(dialled)} hand-dialled keys, and adds {extra}")


if __name__ == "__main__":
    print("sound", "seconds", "eWallet", "spandsp", "multimon-ng", sep="\t")
    spoken = np.concatenate([speech(voice, pitch)[0] for voice in VOICES for pitch in (30, 60, 90)])
    sounds = {"espeak-ng": (spoken, 22050), "generated music": music(300)}
    sounds |= {path: soundfile.read(path, always_2d=True) for path in sys.argv[1:]}
    for name, (sound, rate) in sounds.items():
        mono = sound.reshape(len(sound), -1)[:, 0]
        print(name, round(len(mono) / rate), *false_keys(mono, rate), sep="\t")
    compare_families(range(100_000, 103_000))  # seeds that the receiver was not tuned on
