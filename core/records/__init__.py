"""What a coordinator answers for: reports, the audit log, exports and erasure."""
