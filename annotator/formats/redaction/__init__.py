"""Taking what people have marked as identifying out of documents."""
