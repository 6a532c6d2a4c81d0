//! What the fuzz targets check. See `docs/search.md`.

pub mod claims;
pub mod intervals;
pub mod parsers;
