"""The one error that users are meant to see."""

from __future__ import annotations


class RefereeError(Exception):
    """Input or equipment that cannot be used. The message is one line and names the cause.

    Whatever a player can meet is worded twice: `RefereeError("the file is empty", de="die Datei ist leer")`.
    `str()` gives the English; the command line and the page show `worded(language)`.
    """

    def __init__(self, *message: object, de: str | None = None) -> None:
        super().__init__(*message)
        self.german = de

    def worded(self, language: str) -> str:
        return self.german if language == "de" and self.german else str(self)

    def about(self, subject: object, de: str | None = None) -> RefereeError:
        """The same error with a file's name, or another subject, before it."""
        return RefereeError(f"{subject}: {self}", de=f"{de or subject}: {self.worded('de')}")


class NewerFormat(RefereeError):
    """A file that a later release wrote. It is sound, and must be left as it is."""

    @classmethod
    def of(cls, version: object) -> NewerFormat:
        return cls(
            f"version {version} needs a newer referee", de=f"Version {version} braucht einen neueren Schiedsrichter"
        )

    def about(self, subject: object, de: str | None = None) -> NewerFormat:
        error = super().about(subject, de)
        return NewerFormat(str(error), de=error.german)


# OpenCV, onnxruntime, the decoders and Python's threads each have their own error class and words for it.
_SIGNS = ("insufficient memory", "out of memory", "bad_alloc", "bad alloc", "allocate memory", "can't start new thread")


def is_lack_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in _SIGNS)
