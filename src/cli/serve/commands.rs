//! The result of each request.

use std::time::{Duration, Instant};

use generator::{Aim, Without};
use harness::reduce::{Budget, Stop, Test};
use harness::steps::{self, Steps};
use harness::{Optimizer, Settings, Target, Trial, text};
use ir::{Dialect, Module};
use optimizer::Pipeline;
use oracle::Invocation;
use serde_json::json;

use super::client::Client;
use super::reply::{AnyReport, Checked, Diagnostic, PROTOCOL, Problem, Success, Text};
use super::request::{Check, Gen, Opt, Reduce, Request, Run};
use crate::cli::aim_args::AimArgs;
use crate::cli::generate::{self, Recipe};
use crate::cli::{run, values};

type Outcome = Result<Success, Problem>;

pub fn execute(request: Request, client: &mut Client) -> Outcome {
    match request {
        Request::Check(request) => check(&request, client),
        Request::Reduce(request) => reduce(*request, client),
        Request::Gen(request) => generate(request),
        Request::Opt(request) => opt(request),
        Request::Run(Run { module, entry, args, stdin, files, fuel }) => {
            let invocation = Invocation { args, stdin, files, stdin_path: None };
            Ok(Success::Run(run::evaluate(&parse(module)?, entry.as_deref(), &invocation, fuel)?))
        }
        Request::Verify { module, llvm } => {
            let parsed =
                text::parse("module", module.into(), dialect(llvm)?.unwrap_or(Dialect::LATEST));
            let errors = parsed.err().map_or_else(Vec::new, |invalid| Diagnostic::all(&invalid));
            Ok(Success::Verify { valid: errors.is_empty(), errors })
        }
        Request::Version {} => Ok(Success::Version {
            optwitness: env!("CARGO_PKG_VERSION"),
            protocol: PROTOCOL,
            llvm: (Dialect::OLDEST.release()..=Dialect::LATEST.release()).collect(),
        }),
    }
}

fn dialect(llvm: Option<u8>) -> Result<Option<Dialect>, String> {
    llvm.map(|release| values::dialect(&release.to_string())).transpose()
}

fn parse(module: String) -> Result<Module, Problem> {
    Ok(text::parse("module", module.into(), Dialect::LATEST).map_err(Problem::invalid)?.1)
}

fn parse_source(source: &str, dialect: Option<Dialect>) -> Result<(Vec<u8>, Module), Problem> {
    text::parse_to_check("source", source.into(), dialect.unwrap_or(Dialect::LATEST))
        .map_err(Problem::invalid)
}

fn reference(
    passes: Option<&str>,
    flags: &[String],
    inject: Option<&str>,
) -> Result<Option<Optimizer>, Problem> {
    match passes {
        Some(passes) => Ok(Some(Optimizer::Reference(Pipeline::parse(passes, flags, inject)?))),
        None if flags.is_empty() && inject.is_none() => Ok(None),
        None => Err("`flags` and `inject` need `passes`".into()),
    }
}

fn generate(Gen { seed, passes, aim, without, standalone, themed, llvm }: Gen) -> Outcome {
    if standalone && (aim.is_some() || without.is_some()) {
        return Err("`standalone` goes with neither `aim` nor `without`".into());
    }
    let code = AimArgs {
        aim: aim.as_deref().map(Aim::parse).transpose()?,
        without: without.as_deref().map(Without::parse).transpose()?,
    };
    let (passes, llvm) = (Vec::from_iter(passes), dialect(llvm)?.unwrap_or(Dialect::LATEST));
    let module = generate::text(Recipe { seed, passes, code, standalone, preset: themed, llvm })?;
    Ok(Success::Module(Text { module }))
}

fn opt(request: Opt) -> Outcome {
    let pipeline = Pipeline::parse(&request.passes, &request.flags, request.inject.as_deref())?;
    let made = Optimizer::Reference(pipeline).optimize(&parse(request.module)?, None)??.module;
    let module = match dialect(request.llvm)? {
        Some(dialect) => ir::print_for(&made, dialect)?,
        None => ir::print(&made),
    };
    Ok(Success::Module(Text { module }))
}

fn check(request: &Check, client: &mut Client) -> Outcome {
    let settings = Settings { limits: request.limits, ..request.settings.clone() };
    let deadline = settings.deadline_within(Duration::from_hours(24 * 365));
    let dialect = dialect(request.llvm)?;
    let optimizer =
        reference(request.passes.as_deref(), &request.flags, request.inject.as_deref())?;
    if request.replay.as_ref().is_some_and(|input| *input == oracle::Input::default()) {
        return Err("`replay` makes no call; give the `input` of a witness".into());
    }
    let by_steps = request.each_pass || request.before_step.is_some();
    match (request.target.is_some(), optimizer.is_some(), request.ask) {
        (true, true, _) => return Err("give either `target` or `passes`, not both".into()),
        (true, _, true) | (_, true, true) => {
            return Err("`ask` goes with neither `target` nor `passes`".into());
        }
        (has_target, _, ask)
            if by_steps
                && (has_target
                    || ask
                    || request.replay.is_some()
                    || request.dot
                    || settings.profile) =>
        {
            return Err("`each_pass` and `before_step` go with none of `target`, `ask`, `replay`, `dot` and `profile`".into());
        }
        (_, false, _) if by_steps => {
            return check_steps(
                steps::of_log("source", request.source.as_bytes()),
                None,
                request,
                (&settings, deadline),
            );
        }
        _ => {}
    }
    let (text, source) = parse_source(&request.source, dialect)?;
    if let (true, Some(optimizer)) = (by_steps, &optimizer) {
        if let Some(name) =
            settings.entries.iter().find(|name| oracle::find_symbol(&source, name).is_none())
        {
            return Err(harness::Error::NoEntry(name.clone()).into());
        }
        let steps = steps::of_optimizer(optimizer, &source, &text, deadline)?;
        let steps = steps.expect("the reference passes can be told apart");
        return check_steps(steps, Some(optimizer), request, (&settings, deadline));
    }
    let judge = |optimizer: Option<Optimizer>| {
        let target = match (&request.target, &optimizer) {
            (Some(target), _) => Target::Text(target.as_bytes().to_vec(), dialect),
            (None, Some(optimizer)) => Target::Optimize(optimizer, Some(&text)),
            (None, None) => Target::Pair,
        };
        let run = harness::Request::new(&source, target, &settings)
            .replaying(request.replay.as_ref())
            .run();
        let mut trial = run.map_err(|error| match error {
            harness::Error::NoPair => {
                "`source` does not define @src and @tgt; give `target` or `passes`".into()
            }
            error => Problem::from(error),
        })?;
        if let Some(optimizer) = &optimizer {
            trial.find_blame(optimizer, Some(&text), &settings.until(deadline))?;
        }
        Ok(Success::Check(checked(&trial, request.text, request.dot)))
    };
    if request.ask {
        harness::with_callback(
            dialect,
            |module| client.optimize(module),
            |client| judge(Some(client)),
        )?
    } else {
        judge(optimizer)
    }
}

fn checked(trial: &Trial<'_>, text: bool, dot: bool) -> Checked {
    Checked {
        report: json!(AnyReport::Whole(trial.report([None; 2]))),
        text: text.then(|| trial.describe([None; 2])),
        dot: dot.then(|| trial.dot([None; 2])).flatten(),
    }
}

fn check_steps(
    mut steps: Steps<'_>,
    optimizer: Option<&Optimizer>,
    request: &Check,
    (settings, deadline): (&Settings, Instant),
) -> Outcome {
    if let Some(number) = request.before_step {
        let step = steps.find(|step| step.as_ref().map_or(true, |step| step.number == number));
        let step = step.ok_or_else(|| format!("there is no step {number}"))??;
        return Ok(Success::Module(Text {
            module: String::from_utf8_lossy(step.before.text().as_ref()).into_owned(),
        }));
    }
    let answer = steps::check_each(steps, optimizer, settings, (1, deadline), &|_| {})?;
    Ok(Success::Check(Checked {
        report: json!(AnyReport::EachPass(answer.json(None))),
        text: request.text.then(|| answer.describe(None)),
        dot: None,
    }))
}

fn reduce(request: Reduce, client: &mut Client) -> Outcome {
    let dialect = dialect(request.llvm)?;
    let optimizer =
        reference(request.passes.as_deref(), &request.flags, request.inject.as_deref())?;
    let (text, source) = parse_source(&request.source, dialect)?;
    let settings = Settings { limits: request.limits, ..request.settings };
    let deadline = settings.time.map(|time| Instant::now() + time);
    let budget = Budget { deadline, runs: request.runs, ..Budget::default() };
    let work = |optimizer| {
        let test = Test::Optimizer(optimizer, settings);
        let reduction =
            harness::reduce::reduce(&source, Some(&text), test, budget, &mut |_, _| Ok(()))?
                .map_err(|seen| format!("there is nothing to reduce: {seen}"))?;
        let best = reduction.best;
        Ok(Success::Reduce {
            module: String::from_utf8_lossy(&best.text()).into_owned(),
            instructions: best.module.instruction_count(),
            runs: best.runs,
            minimal: reduction.stop == Stop::Minimal,
            flaky: reduction.is_flaky,
            report: checked(&best.into_trial().expect("the test is no script"), true, false),
        })
    };
    match optimizer {
        Some(optimizer) => work(optimizer),
        None => {
            // A client that reads the source also reads this dialect.
            let dialect = dialect.unwrap_or_else(|| Dialect::oldest_for(&text));
            harness::with_callback(Some(dialect), |module| client.optimize(module), work)?
        }
    }
}
