import { translator } from "../shared/language.js";

export const t = translator({
  title: ["eWallet bench", "Banc d’essai eWallet"],
  spectrogram: ["Spectrogram of the microphone", "Spectrogramme du micro"],
  listen: ["Listen", "Écouter"],
  stopListening: ["Stop listening", "Ne plus écouter"],
  text: ["Text", "Texte"],
  profile: ["Profile", "Profil"],
  send: ["Send", "Envoyer"],
  stopSending: ["Stop", "Arrêter"],
  about: [
    "{low} to {high} kHz, {speed} bytes a second.",
    "De {low} à {high} kHz, {speed} octets par seconde.",
  ],
  heard: ["Heard", "Reçu"],
  progress: ["Parts of a long message", "Parties d’un long message"],
  silent: ["silence", "silence"],
  clipping: ["too loud", "trop fort"],
  details: ["{profile} · {length} B · SNR {snr} dB", "{profile} · {length} o · RSB {snr} dB"],
  damaged: ["{profile} · damaged · SNR {snr} dB", "{profile} · endommagé · RSB {snr} dB"],
  "too-long": ["A message has at most 65,535 bytes.", "Un message compte au plus 65 535 octets."],
  "rate-too-low": [
    "This sound device cannot carry that profile. Choose another, or disconnect any headset.",
    "Cet appareil audio ne convient pas à ce profil. Changez-en, ou déconnectez le casque.",
  ],
});
