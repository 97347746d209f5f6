"""The JSON that the API and the commands give, defined once for both."""
