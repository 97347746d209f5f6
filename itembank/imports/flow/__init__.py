"""The import as people do it on the pages: upload, preview, mend, confirm."""
