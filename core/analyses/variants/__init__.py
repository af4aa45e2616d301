"""What would an edit or a variant do to the loops?"""
