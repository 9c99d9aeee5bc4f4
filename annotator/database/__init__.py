"""Using SQLite and PostgreSQL alike: quick inserts, snapshots, and the faults of a disk."""
