"""Views for training, suggestions and the queue."""
