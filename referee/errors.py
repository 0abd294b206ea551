"""The one error that users are meant to see."""


class RefereeError(Exception):
    """Input or equipment that cannot be used. The message is one line and names the cause."""
