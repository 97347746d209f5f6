"""The commands: thin wrappers of the operations of the packages below."""
