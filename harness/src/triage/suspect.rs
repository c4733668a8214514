//! A failing case that waits to be sorted.

use ir::{GlobalId, Module};
use oracle::{Kind, Verdict};

use crate::check::Outcome;
use crate::finding::{Evidence, Facts, Finding, Occurs, Origin, Stored};
use crate::{Error, Optimized, Optimizer, Settings, Trial};

/// A counterexample that has been seen once.
pub(crate) struct Suspect {
    /// On the whole case.
    pub(super) finding: Finding,
    pub(super) facts: Facts,
    /// Only what the witness calls, and what that needs.
    pub(super) part: Option<Module>,
    /// What the whole optimizer did to that part.
    pub(super) evidence: Evidence,
    /// Its folder, if it has one already.
    pub(super) stored: Option<Stored>,
}

impl Suspect {
    /// One for each function that a counterexample is wrong in, so that none hides another.
    pub(crate) fn all_of(
        optimizer: &Optimizer,
        trial: Trial<'_>,
        settings: &Settings,
        origin: &Origin,
    ) -> Result<Vec<Self>, Error> {
        let facts = Facts { origin: origin.clone(), ..Facts::default() };
        let suspect = |trial: Trial<'_>| {
            Ok(Self::new(
                Finding::of(optimizer.clone(), trial.into_owned(), settings)?,
                facts.clone(),
            ))
        };
        if trial.witness().is_none_or(|witness| witness.kind == Kind::Profile) {
            return Ok(vec![suspect(trial)?]);
        }
        let mut verdicts: Vec<Verdict> = Vec::new();
        let every =
            trial.clone().again(&Settings { first_witness: false, ..settings.clone() }, None)?;
        let (Outcome::Judged { target, report }, Outcome::Judged { report: more, .. }) =
            (&trial.outcome, every.outcome)
        else {
            unreachable!("only a valid target has a witness")
        };
        let entries = |verdict: &Verdict| {
            Some(Vec::from_iter(verdict.witness()?.input.entries().map(str::to_owned)))
        };
        for verdict in [report.verdict.clone()]
            .into_iter()
            .chain(more.functions.into_iter().map(|function| function.verdict))
        {
            if verdict.witness().is_some()
                && verdicts.iter().all(|earlier| entries(earlier) != entries(&verdict))
            {
                verdicts.push(verdict);
            }
        }
        let with = |verdict| {
            let mut report = report.clone();
            (report.verdict, report.functions) = (verdict, Vec::new());
            let outcome = Outcome::Judged { target: target.clone(), report };
            suspect(Trial { source: trial.source.clone(), outcome, blame: Vec::new() })
        };
        verdicts.into_iter().map(with).collect()
    }

    /// The suspect for a module of many cases that broke the optimizer, though none of its parts did.
    pub(crate) fn in_batch(self) -> Self {
        Self { facts: Facts { occurs: Occurs::OnlyInBatch, ..self.facts }, ..self }
    }

    /// `None` if the optimizer no longer fails on it.
    pub(super) fn of_stored(stored: &Stored, optimizer: &Optimizer) -> Result<Option<Self>, Error> {
        let record = &stored.record;
        let thorough = record.settings();
        // A campaign's own settings give the identity that a campaign would.
        let frugal = Settings { fuel: Settings::campaign(0).fuel, ..thorough.clone() };
        let finding = match stored.trial(&frugal)? {
            Some(trial) => Some(Finding::of(optimizer.clone(), trial, &frugal)?),
            None if record.rank() == crate::finding::Rank::Crash => {
                Finding::confirm(optimizer, &stored.source()?, &frugal)?
            }
            None => Finding::confirm(optimizer, &stored.source()?, &thorough)?,
        };
        let formerly =
            (!record.unsorted).then(|| record.formerly.as_ref().unwrap_or(&record.group).clone());
        let facts = Facts {
            origin: record.origin.clone(),
            occurs: record.occurs,
            formerly,
            ..Facts::default()
        };
        Ok(finding
            .map(|finding| Self { stored: Some(stored.clone()), ..Self::new(finding, facts) }))
    }

    fn new(finding: Finding, facts: Facts) -> Self {
        let trial = &finding.trial;
        let cut = match (&trial.outcome, trial.witness()) {
            (Outcome::Judged { target, report }, Some(witness))
                if witness.kind != Kind::Profile =>
            {
                let entries: Vec<_> = witness.input.entries().collect();
                part(&trial.source, &entries).zip(part(&target.module, &entries)).map(
                    |(source, module)| Trial {
                        source: std::borrow::Cow::Owned(source),
                        outcome: Outcome::Judged {
                            target: Optimized { module, text: None, fired: Vec::new() },
                            report: report.clone(),
                        },
                        blame: Vec::new(),
                    },
                )
            }
            _ => None,
        };
        let evidence = Evidence::of(cut.as_ref().unwrap_or(trial), None);
        Self {
            part: cut.map(|cut| cut.source.into_owned()),
            evidence,
            finding,
            facts,
            stored: None,
        }
    }

    pub(super) fn case(&self) -> u64 {
        self.facts.origin.case
    }

    /// For its confirmation and reduction, which get the inputs of a plain check.
    pub(super) fn settings(&self) -> Settings {
        let Settings { fuel, limits, prove, .. } = self.finding.settings;
        let profile = self.finding.group().symptom.is(Kind::Profile);
        Settings {
            profile,
            measured: true,
            fuel,
            limits,
            first_witness: true,
            ..Settings::default().proving(prove)
        }
    }

    /// Its folder as a case that is not sorted yet.
    pub(super) fn store(&self, out: &std::path::Path) -> Result<Stored, Error> {
        match &self.stored {
            Some(stored) => Ok(stored.clone()),
            None => self
                .finding
                .folder(Facts { unsorted: true, ..self.facts.clone() }, None)?
                .store(out),
        }
    }
}

/// The module without the globals that the entries cannot reach. `None` if that is not valid.
fn part(module: &Module, entries: &[&str]) -> Option<Module> {
    let is_special = |&global: &GlobalId| {
        matches!(global, GlobalId::Variable(_)) && module.name_of(global).starts_with(b"llvm.")
    };
    let entries = entries.iter().filter_map(|entry| Some(oracle::find_symbol(module, entry)?.0));
    let kept: rustc_hash::FxHashSet<_> =
        module.reachable(entries.chain(module.globals().filter(is_special))).into_iter().collect();
    let mut part = module.clone();
    module.globals().filter(|global| !kept.contains(global)).for_each(|global| part.remove(global));
    ir::verify_for(&part, ir::Dialect::OLDEST).is_ok().then(|| ir::compact(&part))
}
