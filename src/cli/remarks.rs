//! The reference passes' remarks, under our own flag and under `opt`'s.

use std::fmt::Write;
use std::path::PathBuf;

use ir::Module;
use optimizer::Remark;
use regex_lite::Regex;

use super::{Error, output};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Remarks")]
pub struct RemarkArgs {
    /// Say what each pass did and why it refused a candidate, on stderr
    #[arg(long)]
    remarks: bool,
    /// Say what the passes whose names match did
    #[arg(long, value_name = "REGEX")]
    pass_remarks: Option<Regex>,
    /// Say why they refused a candidate
    #[arg(long, visible_alias = "pass-remarks-analysis", value_name = "REGEX")]
    pass_remarks_missed: Option<Regex>,
    /// Write all remarks to this file, as YAML
    #[arg(long, value_name = "FILE")]
    pass_remarks_output: Option<PathBuf>,
    /// Write only those of the passes whose names match
    #[arg(long, value_name = "REGEX")]
    pass_remarks_filter: Option<Regex>,
    /// The file's format
    #[arg(long = "pass-remarks-format", value_name = "FORMAT", value_parser = ["yaml"])]
    _format: Option<String>,
    /// Give each remark the entry count of its function
    #[arg(long)]
    pass_remarks_with_hotness: bool,
    /// Leave out the remarks on functions with a lower entry count
    #[arg(long, value_name = "N", default_value_t = 0)]
    pass_remarks_hotness_threshold: u64,
}

impl RemarkArgs {
    pub fn are_wanted(&self) -> bool {
        self.remarks
            || self.pass_remarks.is_some()
            || self.pass_remarks_missed.is_some()
            || self.pass_remarks_output.is_some()
    }

    pub fn emit(&self, remarks: &[Remark], module: &Module) -> Result<(), Error> {
        let mut yaml = String::new();
        for remark in remarks {
            let count = module
                .find_function(&remark.function)
                .and_then(|id| module.ctx.entry_count(&module.functions[id]));
            if count.unwrap_or(0) < self.pass_remarks_hotness_threshold {
                continue;
            }
            let (pass, hotness) =
                (remark.pass.name(), count.filter(|_| self.pass_remarks_with_hotness));
            let (sort, chosen) = if remark.applied {
                ("Passed", &self.pass_remarks)
            } else {
                ("Missed", &self.pass_remarks_missed)
            };
            if self.remarks || chosen.as_ref().is_some_and(|chosen| chosen.is_match(pass)) {
                output::note(format!(
                    "{remark}{}",
                    hotness.map(|count| format!(" (hotness: {count})")).unwrap_or_default()
                ));
            }
            if self.pass_remarks_filter.as_ref().is_none_or(|filter| filter.is_match(pass)) {
                // A string of JSON is one of YAML too.
                let [function, message] =
                    [&remark.function, &remark.message].map(|text| serde_json::json!(text));
                let hotness =
                    hotness.map(|count| format!("Hotness: {count}\n")).unwrap_or_default();
                let _ = write!(
                    yaml,
                    "--- !{sort}\nPass: {pass}\nName: {pass}\nFunction: {function}\n{hotness}Args:\n  - String: {message}\n...\n"
                );
            }
        }
        self.pass_remarks_output.as_deref().map_or(Ok(()), |path| output::write(Some(path), yaml))
    }
}
