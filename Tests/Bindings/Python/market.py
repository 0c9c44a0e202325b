"""An issuer, its certificates and a card, for the package's tests."""

import ewallet

NUMBER, CODE, HOLDER = "4012888888881881", "739", "Zoë Holder"
PRICE = ewallet.Money("12.50", "EUR")
RECEIPT = ewallet.Outcome.approved("A1B2C3", "Thank you")
TICKETS = ewallet.APPLICATION_PRIVATE
ISSUER = ewallet.Issuer(ewallet.SecretKey.generate())
TRUSTED = [ISSUER.public_key]
KEY = ewallet.SecretKey.generate()
REQUEST = ewallet.CertificateRequest.for_key(KEY, "Corner Café", "M-1", "T-1")


def card():
    return ewallet.Card(NUMBER, "09/49", CODE, HOLDER)


def terminal(**options):
    return ewallet.Terminal(ISSUER.certify(REQUEST), KEY, **options)


def till(**options):
    return ewallet.Till(ISSUER.certify(REQUEST), KEY, **options)


def service(**options):
    return ewallet.Service(ISSUER.certify(REQUEST, application=TICKETS), KEY, **options)


def wait(air, party, kind, timeout=20):
    """That party's next event of that kind."""
    return next(e for each, e in air.events(timeout) if each is party and isinstance(e, kind))
