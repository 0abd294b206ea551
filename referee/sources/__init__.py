"""Where frames come from: a camera, a stream, a video or a still."""
