from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kiosk import protocol, server

TIMETABLE = "person,room,date,start,end,title\n"


@pytest.fixture(autouse=True)
def logged_in(site):
    site.log_in()


def test_attendance_is_recorded_once(site):
    assert "Acoustics is recorded" in site.visit("attend")
    site.time += 600
    assert "recorded already" in site.visit("attend")
    site.load("timetable", TIMETABLE + "p100,studio,2027-01-25,8:45,10:30,Sound")
    assert "recorded already" in site.visit("attend")
    assert site.records("attendance", "person", "room", "time") == [("p100", "Studio", "09:15")]


def test_each_of_two_lessons_in_a_row_has_its_attendance(site):
    rows = "p100,Studio,2027-01-25,9:00,9:16,One\np100,Studio,2027-01-25,9:16,10:00,Two"
    site.load("timetable", TIMETABLE + rows)
    site.visit("attend")
    site.time += 60
    site.visit("attend")
    assert site.records("attendance", "title") == [("One",), ("Two",)]


@pytest.mark.parametrize(("minutes", "major"), [(-16, 1), (75, 1), (0, 2)])
def test_no_attendance_at_another_time_or_place(site, minutes, major):
    site.time, site.beacons = site.time + 60 * minutes, [(major, 1), (major, 2)]
    assert "does not have you" in site.visit("attend", fails=True)
    assert site.records("attendance", "person") == []


def test_no_attendance_with_old_codes_or_for_someone_else(site):
    site.beacon_age = 60
    assert "fresh codes" in site.visit("attend", fails=True)
    site.beacon_age = 0
    site.load("timetable", TIMETABLE + "p200,Studio,2027-01-25,9:00,10:30,Acoustics")
    assert "does not have you" in site.visit("attend", fails=True)


def test_a_room_tells_what_is_on_but_not_who_booked_it(site):
    site.log_in("p200", device="tablet")
    site.visit("book 2pm 15h30", device="tablet")
    site.visit("book 11:00 12:00")
    assert site.visit("room").splitlines()[:4] == [
        "Studio. Seats: 24. Projector, step-free access.",
        "09:00-10:30  Acoustics",
        "11:00-12:00  your booking 2",
        "14:00-15:30  booked",
    ]
    site.beacons = [(1, 1), (2, 2), (2, 1)]
    assert "Café. Seats: 12. Free for the rest of 2027-01-26." in site.visit("room --date tomorrow")


@pytest.mark.parametrize(
    ("times", "why"),
    [
        ("10:29 10:45", "Acoustics"),
        ("now 9:30", "Acoustics"),
        ("10:45 11:01", "your booking 1"),
        ("11:15 11:30", "your booking 1"),
        ("10:45 13:00", "your booking 1"),
        ("8:00 8:30", "has passed"),
        ("13:00 14:00 --date yesterday", "has passed"),
        ("14:00 14:00", "not after"),
        ("14:00 25:00", "not a time"),
        ("14:00 15:00 --date 02/03/2027", "ambiguous"),
    ],
)
def test_bookings_that_are_refused(site, times, why):
    site.visit("book 11:00 12:00")
    assert why in site.visit(f"book {times}", fails=True)
    assert len(site.records("bookings", "number")) == 1


def test_a_booking_may_begin_as_another_ends_and_only_its_owner_cancels_it(site):
    site.visit("book 10:30 12:00")
    site.log_in("p200", device="tablet")
    site.visit("book 12:00 24:00", device="tablet")
    site.visit("cancel 1", device="tablet", fails=True)
    site.visit("cancel 1")
    site.visit("book 11:00 12:00", device="tablet")
    assert site.records("bookings", "number", "person") == [("2", "p200"), ("3", "p200")]


def test_kiosks_that_share_a_database_give_a_room_to_one(site):
    site.visit("book 11:00 12:00")
    request = protocol.unpack(site.requests[-1]) | {"start": "13:00", "end": "14:00"}

    def book(number):
        with closing(server.open_database(site.folder)) as database:
            kiosk = server.Kiosk(database, site.keys, lambda: site.time)
            return protocol.unpack(kiosk.handle(protocol.pack(request | {"request": str(number)})))

    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(book, range(8)))
    assert sum("is taken" in answer.get("refused", "") for answer in answers) == 7
    assert site.records("bookings", "start") == [("11:00",), ("13:00",)]


def test_a_timetable_cannot_take_a_booked_room(site):
    site.visit("book 11:00 12:00 --date 2099-05-04")
    clash = TIMETABLE + "p200,Studio,2099-05-04,11:30,13:00,Optics"
    assert "row 2: Booking 1 has the room" in site.load("timetable", clash, fails=True)
    site.admin("cancel 1")
    site.load("timetable", clash)
