"""Banks: their framework, members, permissions and audit trail."""
