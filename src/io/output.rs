use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::InputError;

/// Links followed before giving up, as on Linux.
const LINK_DEPTH: usize = 40;

/// Writes a file whole or not at all: if `write` fails, whatever was at `path` stays.
///
/// A link is followed, an existing file keeps its permissions, and a device or pipe such as
/// `/dev/stdout` is written to directly.
pub(crate) fn write_whole<R, E: From<InputError>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<R, E>,
) -> Result<R, E> {
    let failed =
        |cause| InputError::new(&path.to_string_lossy(), format!("cannot be written: {cause}"));
    let (file, draft) = begin(path).map_err(failed)?;
    let mut writer = BufWriter::with_capacity(64 << 10, file);
    let result = write(&mut writer)?;
    writer.flush().map_err(failed)?;
    if let Some((draft, target)) = draft {
        draft.as_file().sync_all().map_err(failed)?;
        draft.persist(target).map_err(|failure| failed(failure.error))?;
    }
    Ok(result)
}

/// A temporary file and the path that it will take over.
type Draft = (NamedTempFile, PathBuf);

fn begin(path: &Path) -> io::Result<(Box<dyn Write>, Option<Draft>)> {
    let existing = fs::metadata(path).ok();
    if let Some(metadata) = &existing {
        // Opening also refuses a read-only file, which a rename would replace.
        let file = File::options().append(true).open(path)?;
        // Replacing the file to which standard output is redirected would lose the report.
        if Handle::stdout().ok() == Some(Handle::from_file(file.try_clone()?)?) {
            return Ok((Box::new(io::stdout()), None));
        }
        if !metadata.is_file() {
            return Ok((Box::new(file), None));
        }
    }
    let target = follow_links(path)?;
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let draft = tempfile::Builder::new()
        .prefix(".regretcheck-")
        .make_in(folder.unwrap_or(Path::new(".")), |name| File::create_new(name))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    Ok((Box::new(draft.as_file().try_clone()?), Some((draft, target))))
}

/// Unlike `canonicalize`, this also follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..LINK_DEPTH {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
