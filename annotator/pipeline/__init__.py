"""Running an exported model over files, with no project and no Django."""
