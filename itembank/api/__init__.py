"""The REST API: thin views over the operations of the packages below."""
