"""Does a model of one cell line work in another?"""
