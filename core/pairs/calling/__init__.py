"""Loops from the read pairs of ChIA-PET or HiChIP."""
