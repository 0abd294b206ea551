"""The quality of the camera's view, the table profile and the houses' directions."""
