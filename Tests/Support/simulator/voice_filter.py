"""WebRTC's noise suppression and gain control, which phones and browsers put after a microphone."""

import numpy as np
from livekit import rtc

from simulator.sound import RATE, Sound, from_samples, to_samples

FRAME = RATE // 100


class VoiceFilter:
    """Filters one stream, in whole frames of 10 ms."""

    def __init__(self) -> None:
        self.module = rtc.AudioProcessingModule(noise_suppression=True, auto_gain_control=True)

    def __call__(self, sound: Sound) -> Sound:
        samples = to_samples(sound)
        for block in samples.reshape(-1, FRAME):
            frame = rtc.AudioFrame(block.tobytes(), RATE, 1, FRAME)
            self.module.process_stream(frame)
            block[:] = np.frombuffer(frame.data, np.int16)
        return from_samples(samples)
