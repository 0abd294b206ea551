"""The session, its commands and view, and the one loop that every front end runs."""
