"""Tables of records with a field of text: JSON lines, CSV and Parquet."""
