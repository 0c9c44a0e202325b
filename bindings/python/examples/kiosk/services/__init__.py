"""One file for each service. To add one, copy the nearest and list it here."""

from . import hours, login, products, rooms

SERVICES = login.SERVICE, rooms.SERVICE, hours.SERVICE, products.SERVICE
