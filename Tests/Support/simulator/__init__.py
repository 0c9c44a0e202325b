"""A seeded simulation of what lies between a speaker and a microphone.

Each effect is written once: in `noises`, `echoes`, `motion`, `devices` or `voice_filter`. Two paths
are put together from them. A `room.Room` has the figures that a test gives it. An `air.Scene` draws
its figures from the seed, and its rooms and noises from the `surroundings`.

The benchmarks' published figures rest on the sound that each seed gives, so the order in which
random numbers are drawn is part of the method.
"""
