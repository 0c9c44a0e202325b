// Derives a secret from a passkey with WebAuthn's PRF extension. No server checks the passkey's
// signature. Instead, the secret proves itself by opening a key block.

import { randomKey } from "../ewallet.js";
import { Problem } from "./problem.js";
import { screenSignal } from "./screen.js";
import { t } from "./texts.js";

/** @typedef {{ id: Uint8Array, salt: Uint8Array }} Passkey */

/** ES256 and RS256, by their COSE numbers. Every authenticator has one. */
const ALGORITHMS = [-7, -257];
/** The byte of the authenticator's data that has its flags, and the flag for a verified user. */
const FLAGS = 32, VERIFIED = 4;

/** @param {Uint8Array} bytes */
const buffer = (bytes) => Uint8Array.from(bytes).buffer;

/** Whether the device can verify its user, and the page has a host name, as passkeys require. */
export async function canHavePasskey() {
  if (!globalThis.PublicKeyCredential || /^[\d.]+$|^\[/.test(location.hostname)) return false;
  return await PublicKeyCredential.isUserVerifyingPlatformAuthenticatorAvailable().catch(() =>
    false
  );
}

/** @param {(signal: AbortSignal) => Promise<Credential | null>} request Another screen ends it. */
async function answerTo(request) {
  const signal = screenSignal();
  try {
    return /** @type {PublicKeyCredential} */ (await request(signal));
  } catch {
    signal.throwIfAborted();
    // A browser does not say whether the user declined, was not recognised or has no such passkey.
    throw new Problem(t("passkeyUnused"));
  }
}

/** @param {PublicKeyCredential} credential @param {ArrayBuffer} data Its authenticator's. */
function secretIn(credential, data) {
  const first = credential.getClientExtensionResults().prf?.results?.first;
  if (!first || !(new Uint8Array(data)[FLAGS] & VERIFIED)) return;
  const bytes = new Uint8Array(/** @type {ArrayBuffer} */ (first));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Has the device verify its user, and gives 256 bits in hexadecimal.
 * @param {Passkey} passkey
 */
export async function passkeySecret({ id, salt }) {
  const credential = await answerTo((signal) =>
    navigator.credentials.get({
      signal,
      publicKey: {
        challenge: buffer(randomKey()),
        allowCredentials: [{ type: "public-key", id: buffer(id), transports: ["internal"] }],
        userVerification: "required",
        extensions: { prf: { eval: { first: buffer(salt) } } },
      },
    })
  );
  const { authenticatorData } = /** @type {AuthenticatorAssertionResponse} */ (credential.response);
  const secret = secretIn(credential, authenticatorData);
  if (!secret) throw new Problem(t("passkeyUnfit"));
  return secret;
}

/** @param {string} name What the device's list of passkeys calls it. */
export async function createPasskey(name) {
  const salt = randomKey();
  const credential = await answerTo((signal) =>
    navigator.credentials.create({
      signal,
      publicKey: {
        challenge: buffer(randomKey()),
        rp: { name: "eWallet" },
        // A fixed id would replace the synchronised passkey of the owner's other phone.
        user: { id: buffer(randomKey()), name, displayName: name },
        pubKeyCredParams: ALGORITHMS.map((alg) => ({ type: "public-key", alg })),
        authenticatorSelection: {
          authenticatorAttachment: "platform",
          residentKey: "preferred",
          userVerification: "required",
        },
        extensions: { prf: { eval: { first: buffer(salt) } } },
      },
    })
  );
  const passkey = { id: new Uint8Array(credential.rawId), salt };
  const response = /** @type {AuthenticatorAttestationResponse} */ (credential.response);
  // Some authenticators give the secret only when the passkey is used.
  const secret = secretIn(credential, response.getAuthenticatorData()) ??
    await passkeySecret(passkey);
  return { passkey, secret };
}
