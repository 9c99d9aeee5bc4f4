"""What a manager decides about who reads which documents."""
