"""The kiosk's keys. All come from one secret, sealed under the administrator's password."""

import hmac

import ewallet
from ewallet import beacons

from .messages import Problem
from .protocol import APPLICATION, BEACON_UUID
from .storage import Database


def beacon_address(major: int, minor: int) -> beacons.Address:
    return beacons.Address(BEACON_UUID, major, minor)


class Keys:
    def __init__(self, name: str, secret: ewallet.SecretKey) -> None:
        self._secret = secret
        self.issuer = ewallet.Issuer(self._derive("issuer"))
        self.kiosk = self._derive("kiosk")
        self._request = ewallet.CertificateRequest.for_key(self.kiosk, name, "SITE", "KIOSK")

    def _derive(self, purpose: str) -> ewallet.SecretKey:
        return ewallet.SecretKey(hmac.digest(self._secret.reveal(), purpose.encode(), "sha256"))

    def certificate(self) -> ewallet.Certificate:
        return self.issuer.certify(self._request, application=APPLICATION)

    def beacon(self, major: int, minor: int) -> ewallet.SecretKey:
        return self._derive(f"beacon {major} {minor}")


def create(database: Database, name: str, password: str) -> None:
    secret = ewallet.SecretKey.generate()
    keys = Keys(name, secret)
    with ewallet.Vault.create(password) as vault, database.transaction():
        if database.get("secret"):
            raise Problem("This kiosk is set up already. “key” prints its key again.")
        database.set("name", name)
        database.set("issuer", str(keys.issuer.public_key))
        database.set("vault", vault.block)
        database.set("secret", vault.seal(1, 1, secret.reveal()))


def public_key(database: Database) -> ewallet.IssuerKey:
    if not (line := database.get("issuer")):
        raise Problem("This kiosk has no keys yet. Begin with “init”.")
    return ewallet.IssuerKey.parse(line)


def unlock(database: Database, password: str) -> Keys:
    public_key(database)
    with ewallet.Vault(database.get("vault"), password) as vault:
        secret = ewallet.SecretKey(vault.open(1, 1, database.get("secret")))
    return Keys(database.get("name"), secret)
