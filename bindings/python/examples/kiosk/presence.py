"""Shows which room a visitor is in, by the codes of its two beacons.

A room's beacons have its major number, and the minors 1 and 2.
"""

import sqlite3

from ewallet import beacons

from .device import Device
from .keys import beacon_address
from .messages import Refusal, tr
from .protocol import BEACON_UUID, Fields
from .service import Call
from .terminal import tell

MINORS = 1, 2


def listen(device: Device) -> Fields:
    """On the device: the fields that go with a request."""
    tell(tr("Listening for the room's beacons…"))
    rooms: dict[int, Fields] = {}
    for sighting in device.link.sightings():
        address = sighting.address
        if address.uuid == BEACON_UUID and address.minor in MINORS:
            codes = rooms.setdefault(address.major, {})
            codes[f"code{address.minor}"] = sighting.code.hex()
            if len(codes) == len(MINORS):
                return codes | {"major": str(address.major)}
    if rooms:
        raise Refusal("Only one of the room's two beacons was heard.")
    raise Refusal("No beacon was heard.")


def locate(call: Call) -> sqlite3.Row:
    """At the kiosk: the room whose two codes came with the request."""
    room = call.database.one("SELECT * FROM rooms WHERE major = ?", call.get("major", str))
    if not room or not all(_is_fresh(call, room["major"], minor) for minor in MINORS):
        raise Refusal("These are not the fresh codes of a room's two beacons.")
    return room


def _is_fresh(call: Call, major: int, minor: int) -> bool:
    try:
        code = bytes.fromhex(call.get(f"code{minor}", str))
    except ValueError:
        return False
    key = call.keys.beacon(major, minor)
    return beacons.verify(beacon_address(major, minor), code, key, call.time)
