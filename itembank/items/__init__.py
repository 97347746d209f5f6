"""Items: identity, versions, content, media and rights."""
