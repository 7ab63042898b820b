"""Compressing a picture, given others of the same scene.

All that decoding computes is in integers, so a file gives the same pixels on any machine. What
`decompressing` imports is the format: a change to what that computes needs a new version of it.
Floats and OpenCV are for `registration`, `choosing`, `fitting` and `encoding`.
"""
