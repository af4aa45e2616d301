"""Which marks, and where, tell loops from undetected pairs at the same distance? (Vanhaeren et al. 2020)"""
