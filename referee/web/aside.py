"""The route that tells the page which files were set aside as damaged, or could not be saved."""

from __future__ import annotations

from contextlib import suppress

from flask import Blueprint

from referee.assets import data_folder
from referee.errors import RefereeError
from referee.files.aside import notices
from referee.play.store import roster
from referee.web.exchange import Json, say

routes = Blueprint("aside", __name__)


@routes.get("/aside")
def set_aside() -> Json:
    with suppress(RefereeError):
        roster.members()  # damage is noticed only when a file is read
    words, trouble = say(), roster.trouble()
    unsaved = [words("roster.unsaved", cause=trouble.worded(words.language))] if trouble else []
    return {"notices": [notice.worded(words.language) for notice in notices(data_folder())] + unsaved}
