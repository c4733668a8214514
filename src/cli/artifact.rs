//! Opens a fuzzer's file as the module that it stands for.

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use harness::{Artifact, Case};

use super::{Error, output};

#[derive(clap::Args)]
#[group(skip)]
pub struct ArtifactArgs {
    /// The file comes from a fuzzer, and holds this [default: as its name and folder say]
    #[arg(long, value_name = "SORT")]
    artifact: Option<Artifact>,
}

/// A command reads its file in several places, and says only once what it is.
static DECLARED: OnceLock<(PathBuf, Artifact)> = OnceLock::new();

impl ArtifactArgs {
    pub fn declare(&self, file: &Path) -> Result<(), Error> {
        match self.artifact {
            Some(Artifact::Bytes) if file == Path::new("-") => {
                return Err(Error::new("--artifact bytes needs a file, not stdin"));
            }
            Some(sort) => _ = DECLARED.set((file.to_owned(), sort)),
            None => {}
        }
        Ok(())
    }
}

/// `None` unless the file holds bytes for the generator.
pub fn case(path: &Path) -> Result<Option<Case>, Error> {
    let declared = DECLARED.get().filter(|(file, _)| file == path).map(|&(_, sort)| sort);
    if declared == Some(Artifact::Text) || declared.is_none() && !Artifact::has_fuzzers_name(path) {
        return Ok(None);
    }
    let bytes = harness::files::read(path)?;
    let sort = declared.or_else(|| Artifact::of(path, &bytes));
    if sort.is_none() {
        static NOTE: Once = Once::new();
        NOTE.call_once(|| output::note(format!(
            "note: {} names no fuzz target, and is taken as bytes for the generator; if it comes from module, reader or verifier, give --artifact text",
            path.display()
        )));
    }
    Ok((sort != Some(Artifact::Text)).then(|| Case::from_bytes(&bytes)))
}
