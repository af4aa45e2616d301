"""Was every file read as it was meant?"""
