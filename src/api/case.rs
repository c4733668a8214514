//! Generated modules.

use std::fmt;

use arbitrary::{Arbitrary, Unstructured};
use generator::{Aim, Config, Edition};
use harness::{Settings, Target};
use ir::{Dialect, Module};
use optimizer::Pass;

use super::{Error, Report};

/// A valid module with profiles, made from a seed or from a fuzzer's bytes. Its `Debug` is a `.ll` file.
///
/// A seed or some bytes stand for the same module in every later release, so a corpus keeps its worth.
#[derive(Clone)]
#[non_exhaustive]
pub struct Case {
    module: Module,
    text: String,
    dialect: Option<Dialect>,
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
    /// An aim that is not only at reference passes.
    code: Option<Aim>,
    dialect: Option<Dialect>,
}

impl Generator {
    /// Aims at a comma-separated list of the reference passes, rather than at all five, or at
    /// anything else that `--aim` takes: LLVM's passes, families of code, opcodes and intrinsics.
    /// With those, a seed or some bytes may give another module in a later release.
    ///
    /// ```
    /// let generator = optwitness::Generator::default().aim("vectors,shufflevector")?;
    /// assert!((0..5).any(|seed| generator.case_from_seed(seed).text().contains("shufflevector")));
    /// assert!(generator.case_from_bytes(&[]).text().contains("@f0("));
    /// # Ok::<(), optwitness::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a word names nothing.
    pub fn aim(self, passes: &str) -> Result<Self, Error> {
        Ok(match Pass::parse_list(passes) {
            Ok(aim) => Self { aim, code: None, ..self },
            Err(_) => Self { code: Some(Aim::parse(passes).map_err(Error::new)?), ..self },
        })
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
        self.case(bytes, |dialect| harness::Case::aimed(bytes, &self.aim, dialect))
    }

    /// The case for random bytes drawn from `seed`.
    pub fn case_from_seed(&self, seed: u64) -> Case {
        let bytes = generator::bytes_from_seed(seed, Edition::Plain);
        self.case(&bytes, |dialect| harness::Case::generate(&bytes, &self.aim, dialect))
    }

    /// `generate` makes the case for an aim at reference passes.
    fn case(&self, bytes: &[u8], generate: impl FnOnce(Dialect) -> harness::Case) -> Case {
        let dialect = self.dialect.unwrap_or(Dialect::LATEST);
        let module = match self.code.clone() {
            None => generate(dialect).source,
            Some(aim) => {
                let config = Config { aim, llvm: dialect.release(), ..Config::default() };
                let mut bytes = bytes.to_vec();
                Edition::LATEST.mark(&mut bytes);
                harness::Case::generate_with(&bytes, &config).source
            }
        };
        let text = ir::print_for(&module, dialect).expect("the generator keeps to its release");
        Case { module, text, dialect: self.dialect }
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
    /// to 30 more. It may follow the rules of any release, unless [`Generator::llvm`] named one.
    pub fn check(&self, optimized: &str) -> Report {
        let target = Target::Text(optimized.into(), self.dialect);
        Report::new(&self.module, target, &Settings::campaign(30))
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
