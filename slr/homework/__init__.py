"""Checking a student's working, grading a class, and making practice problems."""
