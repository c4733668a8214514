//! Reading the modules that a command is given.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use harness::Optimizer;
use harness::finding::Stored;
use harness::text::Invalid;
use ir::{Diagnostic, Dialect, Module};

use super::{Error, artifact, output};

/// A module that verifies, and where it came from.
pub struct Input {
    /// The path, for messages.
    pub name: String,
    /// Clean text, whatever the file's encoding: the module's places refer to it, and `opt` can read it.
    pub text: Vec<u8>,
    pub module: Module,
}

/// The file's name for messages, and its bytes. `-` is stdin. Bitcode and a fuzzer's artifact give their module's text.
pub fn read(path: &Path) -> Result<(String, Vec<u8>), Error> {
    read_for(path, None)
}

/// As [`read`], for an optimizer whose own `opt` may have to read the text.
pub fn read_for(path: &Path, optimizer: Option<&Optimizer>) -> Result<(String, Vec<u8>), Error> {
    let own = if let Some(Optimizer::External(external)) = optimizer {
        external.opt_program()
    } else {
        None
    };
    let (name, bytes) = read_as_is(path)?;
    let text = harness::bitcode::to_text(&name, bytes, own)?;
    Ok((name, text))
}

/// The second file of a check. Invalid IR counts against the optimizer, but what is no IR at all is a mistake.
pub fn read_target(path: &Path) -> Result<Vec<u8>, Error> {
    let (name, bytes) = read(path)?;
    let text = ir::decode(&bytes).map_err(|error| diagnose(&name, &bytes, &[error]))?;
    let starts: [&[u8]; 7] =
        [b"define", b"declare", b"@", b"%", b"target ", b"source_filename", b"!"];
    if !text
        .split(|&byte| byte == b'\n')
        .any(|line| starts.iter().any(|start| line.trim_ascii_start().starts_with(start)))
    {
        ir::read(&text).map_err(|error| diagnose(&name, &text, &[error]))?;
    }
    Ok(bytes)
}

fn read_as_is(path: &Path) -> Result<(String, Vec<u8>), Error> {
    if path.is_dir() {
        return Err(Error::new(format!(
            "{} is a folder; name a .ll file, or use `replay` or `fuzz --from` for a folder",
            path.display()
        )));
    } else if path != Path::new("-") {
        let generated = artifact::case(path)?.map(|case| format!("{case:?}").into_bytes());
        return Ok((
            path.display().to_string(),
            generated.map_or_else(|| harness::files::read(path), Ok)?,
        ));
    }
    if io::stdin().is_terminal() {
        output::note("reading a module from the terminal; end it with Ctrl-D");
    }
    Ok(("<stdin>".to_owned(), read_stdin()?))
}

/// A file of any size, or stdin for `-`.
pub fn open(path: &Path) -> Result<Box<dyn io::Read + Send>, Error> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    let file = std::fs::File::open(path)
        .map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))?;
    Ok(Box::new(file))
}

pub fn read_stdin() -> Result<Vec<u8>, Error> {
    harness::files::read_stream(io::stdin().lock(), 0)
        .map_err(|cause| Error::new(format!("cannot read stdin: {cause}")))
}

/// Reads a file, or stdin for `-`, and verifies it by the rules of `dialect`.
pub fn load(path: &Path, dialect: Dialect) -> Result<Input, Error> {
    let (name, bytes) = read(path)?;
    parse(name, bytes, dialect)
}

/// As [`load`], for the source of a check.
pub fn load_to_check(
    path: &Path,
    dialect: Dialect,
    optimizer: Option<&Optimizer>,
) -> Result<Input, Error> {
    let (name, bytes) = read_for(path, optimizer)?;
    let (text, module) = harness::text::parse_to_check(&name, bytes, dialect).map_err(explain)?;
    Ok(Input { name, text, module })
}

/// Reads a module, and verifies it by the rules of `dialect`.
pub fn parse(name: String, bytes: Vec<u8>, dialect: Dialect) -> Result<Input, Error> {
    let (text, module) = harness::text::parse(&name, bytes, dialect).map_err(explain)?;
    Ok(Input { name, text, module })
}

fn explain(invalid: Invalid) -> Error {
    let mut message = invalid.render(output::stderr_has_colour());
    if let Some(release) = invalid.last_accepting_release() {
        message += &format!("\nLLVM {release} allows this; `--llvm {release}` goes by its rules");
    }
    Error::rendered(message)
}

/// The errors, each shown on its line of `text`.
pub fn diagnose(name: &str, text: &[u8], errors: &[Diagnostic]) -> Error {
    let invalid =
        Invalid { name: name.to_owned(), text: text.to_owned(), errors: errors.to_owned() };
    Error::rendered(invalid.render(output::stderr_has_colour()))
}

/// The findings below all these folders. One that is damaged gets a warning, unless there is no other.
pub fn findings(folders: &[PathBuf]) -> Result<Vec<Stored>, Error> {
    let all =
        folders.iter().map(|folder| Stored::find_whole(folder)).collect::<Result<Vec<_>, _>>()?;
    let mut all: Vec<_> = all.into_iter().flatten().collect();
    if let Some(Err(error)) = all.iter().all(Result::is_err).then(|| all.pop()).flatten() {
        return Err(error.into());
    }
    let warn = |error| output::note(format!("warning: left out a damaged finding: {error}"));
    Ok(all.into_iter().filter_map(|finding| finding.map_err(warn).ok()).collect())
}

/// What a program is given: these arguments, and a copy of each file.
pub fn invocation(args: Vec<String>, files: Vec<String>) -> Result<oracle::Invocation, Error> {
    let copy = |path: String| harness::files::read(path.as_ref()).map(|data| (path, data.into()));
    let files = files.into_iter().map(copy).collect::<Result<_, _>>()?;
    Ok(oracle::Invocation { args, files, ..Default::default() })
}
