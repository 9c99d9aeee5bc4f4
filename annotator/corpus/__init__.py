"""Projects, labels and documents; loading and export."""
