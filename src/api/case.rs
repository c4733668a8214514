//! Generated modules.

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};
use ir::{Dialect, Module};
use optimizer::Pass;

use super::{Error, Report};

/// A valid module with profiles, made from a seed or from a fuzzer's bytes. Its `Debug` is a `.ll` file.
///
/// Which module a seed or some bytes stand for may change between releases, so keep failures as text.
#[derive(Clone)]
#[non_exhaustive]
pub struct Case {
    module: Module,
    text: String,
    dialect: Dialect,
}

/// Makes cases for particular passes, or for an older LLVM.
///
/// ```
/// let generator = optwitness::Generator::default().aim("pgo-memop-opt")?.llvm(14)?;
/// assert!(generator.case_from_seed(1).text().contains("i8*"));
/// # Ok::<(), optwitness::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Generator {
    aim: Vec<Pass>,
    dialect: Option<Dialect>,
}

impl Generator {
    /// Aims at a comma-separated list of the reference passes, rather than at all five.
    ///
    /// # Errors
    /// If there is no such pass.
    pub fn aim(self, passes: &str) -> Result<Self, Error> {
        Ok(Self { aim: Pass::parse_list(passes).map_err(Error::new)?, ..self })
    }

    /// Writes IR that this release of LLVM reads.
    ///
    /// # Errors
    /// Unless it is from 11 to 22.
    pub fn llvm(self, release: u8) -> Result<Self, Error> {
        let dialect = Dialect::new(release)
            .ok_or_else(|| Error::new(format!("LLVM {release} is not a release from 11 to 22")))?;
        Ok(Self { dialect: Some(dialect), ..self })
    }

    /// Any bytes give a case, and a small change of the bytes is a small change of the module.
    pub fn case_from_bytes(&self, bytes: &[u8]) -> Case {
        let dialect = self.dialect.unwrap_or(Dialect::LATEST);
        let module = harness::Case::aimed(bytes, &self.aim, dialect).source;
        let text = ir::print_for(&module, dialect)
            .expect("the generator keeps to the release that it is given");
        Case { module, text, dialect }
    }

    /// The case for random bytes drawn from `seed`.
    pub fn case_from_seed(&self, seed: u64) -> Case {
        let bytes = generator::plain_bytes_from_seed(seed);
        self.case_from_bytes(&harness::Case::bytes_with_aim(&bytes, None))
    }
}

impl Case {
    /// The default [`Generator`]'s case for these bytes.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Generator::default().case_from_bytes(bytes)
    }

    /// The default [`Generator`]'s case for this seed.
    pub fn from_seed(seed: u64) -> Self {
        Generator::default().case_from_seed(seed)
    }

    /// The module, for the optimizer under test.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Tests whether `optimized` refines the module, on the first few inputs of every check, and up
    /// to 30 more.
    pub fn check(&self, optimized: &str) -> Report {
        Report::new(self.module.clone(), optimized, self.dialect, &harness::patient_options())
    }
}

/// Takes all the bytes that are left.
impl<'a> Arbitrary<'a> for Case {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        input.bytes(input.len()).map(Self::from_bytes)
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
