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
/// A link is followed, and an existing file keeps its permissions. A device, a pipe or an open
/// descriptor such as `/dev/stderr` is written to directly, and `-` is standard output.
pub(crate) fn write_whole<R, E: From<InputError>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<R, E>,
) -> Result<R, E> {
    let failed =
        |cause| InputError::new(&path.to_string_lossy(), format!("cannot be written: {cause}"));
    let (file, draft) = begin(path).map_err(failed)?;
    let mut writer = BufWriter::with_capacity(64 << 10, Unread(file));
    let result = write(&mut writer)?;
    writer.flush().map_err(failed)?;
    if let Some((draft, target)) = draft {
        draft.as_file().sync_all().map_err(failed)?;
        draft.persist(target).map_err(|failure| failed(failure.error))?;
    }
    Ok(result)
}

/// Tries whether `write_whole` could begin, and returns the file that it would replace, if any.
pub(crate) fn probe_output(path: &Path) -> io::Result<Option<PathBuf>> {
    // To open and close a named pipe would end its reader's input.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
        return Ok(None);
    }
    let Some((draft, target)) = begin(path)?.1 else { return Ok(None) };
    let name = target
        .file_name()
        .filter(|name| target.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()));
    let name = name.ok_or_else(|| io::Error::other("it is not the name of a file"))?;
    Ok(Some(draft.path().canonicalize()?.with_file_name(name)))
}

/// Whether `output` is the file `input`, under whatever name or link. `-` is standard input.
pub(crate) fn would_overwrite(output: &Path, input: &Path) -> bool {
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = if input == Path::new("-") { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && output != Path::new("-") && input == handle(output)
}

/// A writer for which a reader that has gone away is no error, so that the exit code stays.
struct Unread(Box<dyn Write>);

impl Write for Unread {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|cause| unless_closed(cause).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(unless_closed)
    }
}

fn unless_closed(cause: io::Error) -> io::Result<()> {
    if cause.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(cause) }
}

/// A temporary file and the path that it will take over.
type Draft = (NamedTempFile, PathBuf);

fn begin(path: &Path) -> io::Result<(Box<dyn Write>, Option<Draft>)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdout()), None));
    }
    let existing = fs::metadata(path).ok();
    if let Some(metadata) = &existing {
        // Replacing the file to which a stream is redirected would lose what else goes there.
        let is_at = |stream: io::Result<Handle>| {
            metadata.is_file()
                && stream.is_ok_and(|stream| Handle::from_path(path).ok() == Some(stream))
        };
        if is_at(Handle::stdout()) || path == Path::new("/dev/stdout") {
            return Ok((Box::new(io::stdout()), None));
        }
        if is_at(Handle::stderr()) || path == Path::new("/dev/stderr") {
            return Ok((Box::new(io::stderr()), None));
        }
        // Opening also refuses a read-only file, which a rename would replace.
        let file = File::options().append(true).open(path)?;
        if !metadata.is_file() || path.starts_with("/dev/fd") || path.starts_with("/proc") {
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

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn put(path: &Path, text: &str, succeeds: bool) -> Result<(), InputError> {
        write_whole(path, |out| {
            out.write_all(text.as_bytes()).and_then(|()| out.flush()).unwrap();
            if succeeds { Ok(()) } else { Err(InputError::new("input", "has a flaw")) }
        })
    }

    #[test]
    fn a_failed_write_leaves_the_folder_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        put(&path, "old", true).unwrap();
        put(&path, "new", false).unwrap_err();
        put(&folder.path().join("other.csv"), "new", false).unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_known_under_another_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, link, other] = ["in", "link", "other"].map(|name| folder.path().join(name));
        fs::write(&input, "1,1").unwrap();
        fs::write(&other, "1,1").unwrap();
        fs::hard_link(&input, &link).unwrap();
        assert!(would_overwrite(&link, &input) && !would_overwrite(&other, &input));
    }

    #[test]
    fn links_and_permissions_survive() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        let target = folder.path().join("target");
        symlink("target", &link).unwrap();
        put(&link, "old", true).unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        put(&link, "new", true).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let (reader, writer) = io::pipe().unwrap();
        let path = format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&writer));
        put(Path::new(&path), "text", true).unwrap();
        drop(writer);
        assert_eq!(io::read_to_string(reader).unwrap(), "text");
    }
}
