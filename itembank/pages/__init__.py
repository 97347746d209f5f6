"""The pages: thin views over the operations of the packages below."""
