"""The kinds of file that a study can name. To add one, declare an `InputKind` and list it in `registry.KINDS`."""
