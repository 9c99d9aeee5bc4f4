"""Moving work in and out: loading, exporting, deleting, and keeping brat's .conf files."""
