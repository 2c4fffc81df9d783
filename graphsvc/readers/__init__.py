"""Files in, values out. Nothing here touches the database or a model."""
