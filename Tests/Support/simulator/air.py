"""A path from one device's speaker to another's microphone, at 48 kHz.

    speaker -> room and movement -> clock error -> background noise -> microphone

Rooms, noises and devices come from the surroundings. Other speakers, levels, distortion and
movement are estimates. Every sender gets the same peak level, which is what limits a small speaker.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy import fft, signal

from simulator import devices, motion
from simulator.devices import speaker_filter
from simulator.sound import RATE, Sound, peak_to_one, rms
from simulator.surroundings import Surroundings

FULL_SCALE_SPL = 80.0  # dB SPL of a full-scale sine at REFERENCE_DISTANCE
REFERENCE_DISTANCE = 0.15
CRITICAL_DISTANCE = 0.7  # metres at which direct sound and reverberation are equally strong
EARLY = 288  # samples of a device's response that come before its room: 1 ms of lead, and 5 ms
MICROPHONE_SPL = 30.0  # the microphone's own noise, dB(A)


@dataclass(frozen=True)
class Scene:
    about: str
    distance: float = 0.15  # metres
    noise_spl: float = 45.0  # dB(A) at the microphone
    speed: float = 0.0  # the most that the two devices close or part, m/s
    tremor: float = 0.0  # hand shake, metres RMS
    response: str = "phone"
    inaudible: bool = False  # the sender must keep its energy above 17 kHz
    cheap: bool = False  # slow amplifier, 16 kHz capture, clipping, lost buffers
    telephone: bool = False  # 300-3400 Hz mu-law line instead of a room
    devices: bool = False  # one of the surroundings' devices, behind a phone's limiter
    clock_ppm: float = 100.0  # the most that the two clocks differ


PHONE = Scene("devices at 12 cm, hand-held, busy shop", 0.12, 65, 0.05, 0.0005, devices=True)
SCENES = {
    "desk": Scene("10 cm, lying still, quiet office", 0.10, 45),
    "counter": Scene("15 cm, hand-held, busy shop", 0.15, 65, 0.05, 0.0005),
    "rush": Scene("30 cm, moving, very loud", 0.30, 75, 0.20, 0.001),
    "laptop": Scene("15 cm, poor speaker", 0.15, 55, response="laptop"),
    "cheap": Scene("as counter, on poor electronics", 0.15, 65, 0.05, 0.0005, cheap=True),
    "room": Scene("1 m, hand-held", 1.0, 55, 0.03, 0.0005),
    "hall": Scene("4 m, hand-held, echo far above the direct sound", 4.0, 50, 0.03, 0.0005),
    "silent-counter": Scene("as counter, above 17 kHz", 0.15, 65, 0.05, 0.0005, inaudible=True),
    "silent-room": Scene("2 m, hand-held, above 17 kHz", 2.0, 50, 0.03, 0.0005, inaudible=True),
    "landline": Scene("telephone line, 20 dB SNR", telephone=True),
    "resting": Scene("devices at 10 cm, lying still", 0.10, 45, devices=True),
    "phone": PHONE,
    "swing": replace(PHONE, about="as phone, being brought to the till", speed=0.5, tremor=0.001),
    "silent-phone": replace(PHONE, about="as phone, above 17 kHz", speed=0.15, inaudible=True),
    "soundbox": replace(PHONE, about="as phone, cheap, with no crystal", cheap=True, clock_ppm=1e4),
}


def amplitude(spl: float) -> float:
    """The RMS of a sound pressure level, where a full-scale sine at 15 cm has peak 1."""
    return float(10 ** ((spl - FULL_SCALE_SPL) / 20) / np.sqrt(2))


def reverberation(echoes: list[Sound], rng: Generator) -> Sound:
    """One room's echo, scaled to CRITICAL_DISTANCE over 1-8 kHz."""
    tail = echoes[rng.integers(len(echoes))]
    gain = np.abs(np.fft.rfft(tail, 2 * RATE))[2 * 1000 : 2 * 8000]
    return tail * (REFERENCE_DISTANCE / CRITICAL_DISTANCE) / rms(gain)


def device_response(around: Surroundings, rng: Generator) -> Sound:
    """A speaker, a microphone and the room between them: recorded if there is one, or modelled."""
    if around.devices:
        return around.devices[rng.integers(len(around.devices))]
    room = reverberation(around.echoes, rng)[: RATE // 3]
    room[0] = 1
    return np.asarray(signal.oaconvolve(room, speaker_filter("phone", rng)))


def device_path(distance: float, around: Surroundings, rng: Generator) -> Sound:
    """Levelled over 1.5-8 kHz. Half of the devices play from a second speaker too, 9 dB fainter."""
    path = np.zeros(RATE // 2)
    for gain in (1.0, 0.35 * rng.integers(2)):
        device, late = device_response(around, rng), rng.integers(20)
        level = rms(np.abs(np.fft.rfft(device, RATE)[1500:8000]))
        path[late : late + len(device)] += device * gain / level
    return path * REFERENCE_DISTANCE / distance


def paths(scene: Scene, around: Surroundings, rng: Generator) -> list[tuple[float, Sound]]:
    """Impulse responses, each with the cosine of its angle to the movement."""
    if scene.devices:
        tail = device_path(scene.distance, around, rng)
        direct = tail[:EARLY].copy()
        tail[:EARLY] = 0
    else:
        direct = np.zeros(64)
        direct[0] = REFERENCE_DISTANCE / scene.distance
        direct[rng.integers(8, 56)] = direct[0] * rng.uniform(0.2, 0.6)  # off the counter top
        askew = rng.uniform(0, 0.45)  # badly aimed: up to 8 dB lost at the top of the band
        direct = signal.lfilter([1 - askew], [1, -askew], direct)
        tail = reverberation(around.echoes, rng)
    side = np.repeat(rng.integers(4, size=len(tail) // 48 + 1), 48)[: len(tail)]
    cosines = (-0.75, -0.25, 0.25, 0.75)
    return [(1.0, direct)] + [(c, tail * (side == i)) for i, c in enumerate(cosines)]


def background(noises: list[Sound], spl: float, count: int, rng: Generator) -> Sound:
    noise = noises[rng.integers(len(noises))]
    stretch = np.resize(np.roll(noise, -rng.integers(len(noise))), count)
    hiss = rng.normal(0, 1.37 * amplitude(MICROPHONE_SPL), count)  # A-weighting takes 2.7 dB
    return stretch * amplitude(spl) + hiss


def through(scene: Scene, around: Surroundings, sound: Sound, seed: int) -> Sound:
    """What the microphone records, with 0.3-1.5 s of background before and 1 s after."""
    rng = np.random.default_rng(seed)
    if scene.devices:
        sound = peak_to_one(np.pad(sound, (0, -len(sound) % devices.STEP)))
        sound = devices.PhoneSpeaker(rng)(sound)
    if scene.cheap:  # the amplifier takes up to 30 ms to wake
        sound = sound * (np.arange(len(sound)) >= rng.integers(1440))
    sound = np.pad(sound, (int(rng.integers(14_400, 72_000)), RATE))
    count = fft.next_fast_len(len(sound), real=True)
    sound = np.pad(sound, (0, count - len(sound)))

    fine = peak_to_one(signal.resample(sound, 8 * count))  # the peak between samples counts
    if not scene.telephone:
        fine = devices.distorted(fine)
    clock = motion.clock(count, rng.uniform(-scene.clock_ppm, scene.clock_ppm))

    def delayed(delay: Sound | float) -> Sound:
        return motion.sampled(fine, clock - delay, order=1)

    if scene.telephone:
        return devices.telephone_line(delayed(0.0), rng)

    response = np.ones(1) if scene.devices else speaker_filter(scene.response, rng)
    room = paths(scene, around, rng)
    level = 10 ** rng.uniform(-1.5, -0.1)
    shift = motion.movement(scene.speed, scene.tremor, count, rng)
    heard = sum(signal.oaconvolve(delayed(cosine * shift), path)[:count] for cosine, path in room)
    heard = signal.oaconvolve(heard, response)[:count]
    noises = around.noises + around.places if scene.devices else around.noises
    heard += background(noises, scene.noise_spl, count, rng)
    if scene.cheap:
        heard = devices.cheap_capture(peak_to_one(heard), rng)
    return np.round(peak_to_one(heard) * level * 32767) / 32768
