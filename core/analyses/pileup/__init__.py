"""Do loops show in a contact map? The mean map around them, and how far its centre stands out."""
