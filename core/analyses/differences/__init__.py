"""Which loops does one cell line have and another lack, and why?"""
