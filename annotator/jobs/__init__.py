"""Long work. The Job row is the truth; the broker only wakes a worker."""
