//! Follows `learner` lines to built-in learners and to other files.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::source::FileError;
use super::syntax::{File, Name, Statement};
use crate::learner::Learner;
use crate::limits::language::{FILE_BYTES, LEARNER_DEPTH};
use crate::num::{Flaw, suggestion};
use crate::setting::Setting;

/// In one text that holds several files, this begins each file after the first.
const NEXT_FILE: &str = "\n#: the file of the learner ";

/// The built-in learners, which a `learner` line may name.
#[derive(Clone, Copy)]
pub(crate) struct Library {
    pub(crate) natives: &'static [Learner],
    /// Names and texts.
    pub(crate) files: &'static [(&'static str, &'static str)],
}

/// A file and the learner that it names, if any.
#[derive(Clone, Debug)]
pub(crate) struct Linked {
    pub(crate) file: File,
    pub(crate) parent: Option<Box<Parent>>,
    /// Whether it is built in, so that a witness need not hold its text.
    is_built_in: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Parent {
    File(Linked),
    Native(Learner),
}

/// The text of a file, in UTF-8 or, after its byte-order mark, UTF-16.
pub(super) fn read(path: &Path) -> Result<String, FileError> {
    let (mut bytes, limit) = (Vec::new(), (2 * FILE_BYTES * LEARNER_DEPTH) as u64);
    let read = fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map_err(|cause| FileError(format!("cannot read {}: {cause}", path.display())))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

struct Linker<'a> {
    library: Library,
    /// The files that came in one text with the first, in the order in which they are named.
    bundled: std::vec::IntoIter<&'a str>,
    /// The files from the first to the present one: their names, and their paths if they are known.
    chain: Vec<(String, Option<PathBuf>)>,
}

impl Linked {
    /// Other files are looked for beside `path`, and nowhere without one.
    pub(super) fn new(
        name: &str,
        text: &str,
        path: Option<&Path>,
        library: Library,
    ) -> Result<Self, FileError> {
        let mut parts = text.split(NEXT_FILE);
        let text = parts.next().unwrap_or_default();
        let bundled = parts.map(|part| part.split_once('\n').map_or("", |(_, text)| text));
        Linker { library, bundled: bundled.collect::<Vec<_>>().into_iter(), chain: Vec::new() }
            .link(name, text, path)
    }

    /// One text that holds this file, with `own` for its text, and the other files that it needs.
    pub(super) fn bundle(&self, own: &str) -> String {
        match self.parent.as_deref() {
            Some(Parent::File(parent)) if !parent.is_built_in => {
                let name = parent.file.source.stem().replace(char::is_control, " ");
                format!("{own}{NEXT_FILE}{name}\n{}", parent.bundle(&parent.file.source.text))
            }
            _ => own.to_owned(),
        }
    }

    /// `None` is a lemma. A file without a `setting` line has its learner's.
    pub(super) fn setting(&self) -> Result<Option<Setting>, Flaw> {
        let inherited = match self.parent.as_deref() {
            Some(Parent::File(parent)) => Some(parent.setting().unwrap_or_default()),
            Some(Parent::Native(learner)) => Some(Some(learner.setting())),
            None => None,
        };
        let mut words = self.file.lines.iter().filter_map(|line| match &line.statement {
            Statement::Setting(word) => Some(word),
            _ => None,
        });
        let (stated, at) = (words.next(), self.file.learner().map_or(0, |name| name.at));
        if let Some(second) = words.next() {
            return Err((second.at, "a file has only one 'setting' line".to_owned()));
        }
        let stated =
            stated.map(|word| Setting::ALL.iter().copied().find(|it| it.to_string() == word.text));
        match (stated, inherited) {
            (_, Some(None)) => Err((at, "that file is a lemma, which has no learner".to_owned())),
            (Some(Some(own)), Some(Some(other))) if own != other => Err((
                at,
                format!("this learner is of 'setting {other}', and the file of 'setting {own}'"),
            )),
            _ => Ok(stated.or(inherited).unwrap_or(Some(Setting::Experts))),
        }
    }

    /// The parameters of its learner: its own, and the inherited ones that `with` leaves open.
    pub(super) fn parameter_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for line in &self.file.lines {
            match (&line.statement, &self.parent) {
                (Statement::Param(param), _) => names.push(param.name.text.clone()),
                (Statement::Learner(_, options), Some(parent)) => {
                    let is_open =
                        |name: &String| options.iter().all(|(option, _)| option.text != *name);
                    names.extend(parent.parameter_names().into_iter().filter(is_open));
                }
                _ => {}
            }
        }
        names
    }
}

impl Parent {
    pub(super) fn parameter_names(&self) -> Vec<String> {
        match self {
            Self::File(linked) => linked.parameter_names(),
            Self::Native(learner) => {
                learner.declaration().parameters.iter().map(|it| it.name.clone()).collect()
            }
        }
    }
}

impl Linker<'_> {
    fn link(&mut self, name: &str, text: &str, path: Option<&Path>) -> Result<Linked, FileError> {
        let file = File::parse(name, text)?;
        self.chain.push((name.to_owned(), path.and_then(|path| path.canonicalize().ok())));
        let parent = file.learner().map(|learner| self.parent(&file, learner, path)).transpose()?;
        Ok(Linked { file, parent: parent.map(Box::new), is_built_in: false })
    }

    fn parent(
        &mut self,
        file: &File,
        Name { text: name, at }: &Name,
        path: Option<&Path>,
    ) -> Result<Parent, FileError> {
        let (Library { natives, files }, refuse) =
            (self.library, |cause: String| file.source.error((*at, cause)));
        if let Some(learner) = natives.iter().find(|it| it.name().eq_ignore_ascii_case(name)) {
            return Ok(Parent::Native(learner.clone()));
        }
        if let Some((name, text)) = files.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            return Ok(Parent::File(Linked { is_built_in: true, ..self.link(name, text, None)? }));
        }
        let has_extension =
            Path::new(name).extension().is_some_and(|it| it.eq_ignore_ascii_case("regret"));
        let file_name = if has_extension { name.clone() } else { format!("{name}.regret") };
        let beside = path.map(|path| path.with_file_name(&file_name)).filter(|path| path.is_file());
        let canonical = beside.as_ref().and_then(|path| path.canonicalize().ok());
        if let Some(first) =
            self.chain.iter().position(|(_, path)| path.is_some() && *path == canonical)
        {
            let names: Vec<_> = self.chain[first..]
                .iter()
                .chain([&self.chain[first]])
                .map(|(name, _)| name.as_str())
                .collect();
            return Err(refuse(format!("the 'learner' lines form a cycle: {}", names.join(" → "))));
        } else if self.chain.len() == LEARNER_DEPTH {
            return Err(refuse(format!(
                "a chain of 'learner' lines is longer than the limit of {LEARNER_DEPTH} files"
            )));
        }
        let linked = match (self.bundled.next(), beside) {
            (Some(text), _) => self.link(&file_name, text, None)?,
            (None, Some(path)) => {
                self.link(&path.display().to_string(), &read(&path)?, Some(&path))?
            }
            (None, None) => {
                let known =
                    natives.iter().map(Learner::name).chain(files.iter().map(|(name, _)| *name));
                let hint = suggestion(name, known);
                return Err(refuse(format!(
                    "no learner is called '{name}', and there is no file {file_name} beside this one{hint}"
                )));
            }
        };
        // Its own errors are to point into its own text.
        super::check::Checker::new(&linked).map_err(|flaw| linked.file.source.error(flaw))?;
        Ok(Parent::File(linked))
    }
}
