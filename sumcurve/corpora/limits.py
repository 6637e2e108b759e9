"""How large an import may be. Each limit lies well above real use; the manual lists them."""

from dataclasses import dataclass

from summarizers.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, amount: int, where: str) -> None:
        if amount > self.most:
            raise InputError(f"{where}: over the limit of {self.most:,} {self.unit}.")


FILE_BYTES = Limit(1_000_000_000, "bytes in a file")
UNPACKED_BYTES = Limit(4_000_000_000, "bytes unpacked")
ENTRIES = Limit(1_000_000, "files and folders")
FOLDER_DEPTH = Limit(20, "levels of folders and archives")
JSON_DEPTH = Limit(50, "levels of nesting in JSON")
LINE_CHARACTERS = Limit(100_000_000, "characters in a line or cell")
CORPUS_CHARACTERS = Limit(1_000_000_000, "characters in a corpus")
TOPIC_CHARACTERS = Limit(30_000_000, "characters in a topic")
TOPIC_SENTENCES = Limit(100_000, "sentences in a topic")
