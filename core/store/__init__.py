"""Results on disk, under the content of their inputs."""
