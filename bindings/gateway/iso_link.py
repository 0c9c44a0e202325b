"""ISO 8583 messages on a stream, as a layout file describes them."""

import io
import tomllib
from pathlib import Path

import iso8583

Message = dict[str, str]  # by the layout's names for the fields; binary ones are in hexadecimal

DEFAULT_LAYOUT = Path(__file__).with_name("iso8583.toml")
_USUAL = {"data_enc": "ascii", "len_enc": "ascii", "len_type": 0}


class Layout:
    def __init__(self, path: Path = DEFAULT_LAYOUT) -> None:
        file = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        self.entry_modes: dict[str, str] = file["entry_modes"]
        self.messages: dict[str, Message] = file["messages"]
        self.responses: dict[str, list[str]] = file["responses"]
        self.texts: dict[str, str] = file["texts"]
        self._length_bytes: int = file["length_bytes"]
        self._fields = {name: str(each["field"]) for name, each in file["fields"].items()}
        self._spec = {str(each["field"]): _USUAL | each for each in file["fields"].values()}

    def encode(self, message: Message) -> bytes:
        """Returns the message's bytes, prefixed with their length."""
        fields = {field: message[name] for name, field in self._fields.items() if message.get(name)}
        data, _ = iso8583.encode(fields, self._spec)
        return len(data).to_bytes(self._length_bytes) + data

    def read(self, stream: io.BufferedIOBase) -> Message:
        """Raises EOFError if the stream ends first, and ValueError if it holds no message."""
        length = int.from_bytes(stream.read(self._length_bytes))
        data = stream.read(length)
        if not data or len(data) < length:
            raise EOFError
        fields, _ = iso8583.decode(data, self._spec)
        return {name: fields[field] for name, field in self._fields.items() if field in fields}


def response_type(request: Message) -> str:
    return f"{int(request['type']) + 10:04}"
