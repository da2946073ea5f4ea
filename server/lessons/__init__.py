"""Lessons: their file format, their text, the folders that hold them, and the check of their claims."""
