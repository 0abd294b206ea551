"""Geometry and pixels: outlines, the plane, the image pyramid and the ONNX sessions."""
