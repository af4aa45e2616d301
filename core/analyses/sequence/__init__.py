"""What in the DNA makes a protein bind, and two sites loop."""
