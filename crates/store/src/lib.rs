//! Model files: any serde value, versioned, checksummed and written atomically.
