"""The problems that some files, folders and manifests stand for, each with its options."""
