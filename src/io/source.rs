use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

use super::InputError;
use super::error::printable;
use crate::limits::input::SPOOLED_BYTES;

/// An input that can be read from its start any number of times.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    file: Arc<Mutex<File>>,
    /// Fixed at opening, so that every pass sees the same rows of a log that is still growing.
    length: u64,
    identity: Option<Arc<Handle>>,
}

impl Source {
    /// Opens a file, or standard input for `-`. A stream is kept in a nameless temporary file.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        if path == Path::new("-") {
            let source = Self::from_reader("standard input", io::stdin().lock())?;
            return Ok(Self { identity: Handle::stdin().ok().map(Arc::new), ..source });
        }
        let name = printable(&path.to_string_lossy());
        let failed = |cause: io::Error| InputError::new(&name, format!("cannot be read: {cause}"));
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        if metadata.is_dir() {
            return Err(InputError::new(&name, "is a folder, not a file"));
        }
        if !metadata.is_file() {
            return Self::from_reader(&name, file);
        }
        let identity =
            Some(Arc::new(file.try_clone().and_then(Handle::from_file).map_err(failed)?));
        Ok(Self { name, file: Arc::new(file.into()), length: metadata.len(), identity })
    }

    /// Takes all that `reader` gives. Messages call it `name`.
    pub fn from_reader(name: &str, reader: impl Read) -> Result<Self, InputError> {
        let failed = |cause| InputError::new(name, format!("cannot be kept for reading: {cause}"));
        let mut file = tempfile::tempfile().map_err(failed)?;
        let length = io::copy(&mut reader.take(SPOOLED_BYTES + 1), &mut file).map_err(failed)?;
        if length > SPOOLED_BYTES {
            let limit = SPOOLED_BYTES >> 30;
            let cause = format!("is past the limit of {limit} GiB for a stream; pass a file");
            return Err(InputError::new(name, cause));
        }
        Ok(Self { name: printable(name), file: Arc::new(file.into()), length, identity: None })
    }

    /// The path as it was given, or `standard input`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text from its start, without a byte-order mark and with UTF-16 turned into UTF-8.
    pub fn reader(&self) -> impl Read + Send + use<> {
        let pass = Pass { file: Arc::clone(&self.file), position: 0 }.take(self.length);
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(pass)
    }

    /// Whether writing to `path` would overwrite this input, under whatever name or link.
    pub fn is_same_file(&self, path: &Path) -> bool {
        let is_input = |input: &Handle| Handle::from_path(path).is_ok_and(|other| other == *input);
        path.is_file() && self.identity.as_deref().is_some_and(is_input)
    }

    /// A fault of this input as a whole.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(&self.name, cause)
    }
}

/// A reader with a position of its own in a shared file.
struct Pass {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl Read for Pass {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let length = file.read(buffer)?;
        self.position += length as u64;
        Ok(length)
    }
}
