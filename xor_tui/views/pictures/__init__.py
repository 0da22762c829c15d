"""What each picture shows. Most need numpy, so callers import them lazily."""
