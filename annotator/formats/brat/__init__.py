"""brat's standoff format: NAME.txt, NAME.ann and the .conf files."""
