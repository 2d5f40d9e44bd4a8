"""The tasks of a roundtable: a turn, a ballot, the report."""
