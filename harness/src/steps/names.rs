//! LLVM's passes: how `-passes=` spells what a log names by its class, and what each may do.

/// Each pass's name, and after `=` its class where that is not the same letters. Classes are given
/// without their ending `Pass`.
const PASSES: &str = "
adce aggressive-instcombine alignment-from-assumptions always-inline=AlwaysInliner
annotation2metadata argpromotion=ArgumentPromotion assume-builder assume-simplify attributor
attributor-cgscc attributor-light attributor-light-cgscc bdce
break-crit-edges=BreakCriticalEdges called-value-propagation callsite-splitting
canon-freeze=CanonicalizeFreezeInLoops cg-profile chr=ControlHeightReduction
consthoist=ConstantHoisting constmerge=ConstantMerge constraint-elimination coro-cleanup
coro-early coro-elide coro-split correlated-propagation=CorrelatedValuePropagation dce
deadargelim=DeadArgumentElimination dfa-jump-threading div-rem-pairs drop-unnecessary-assumes
dse early-cse ee-instrument=EntryExitInstrumenter elim-avail-extern=EliminateAvailableExternally
fix-irreducible flatten-cfg float2int forceattrs=ForceFunctionAttrs
function-attrs=PostOrderFunctionAttrs function-specialization globaldce globalopt globalsplit
guard-widening gvn gvn-hoist gvn-sink hotcoldsplit=HotColdSplitting indvars=IndVarSimplify
infer-address-spaces infer-alignment inferattrs=InferFunctionAttrs inject-tli-mappings
inline=Inliner instcombine instnamer=InstructionNamer instsimplify internalize ipsccp irce
iroutliner jump-table-to-switch jump-threading lcssa libcalls-shrinkwrap licm lnicm
load-store-vectorizer loop-bound-split loop-deletion loop-distribute loop-flatten
loop-fusion=LoopFuse loop-idiom=LoopIdiomRecognize loop-instsimplify loop-interchange
loop-load-elim=LoopLoadElimination loop-predication loop-reduce=LoopStrengthReduce loop-rotate
loop-simplify loop-simplifycfg loop-sink loop-unroll loop-unroll-and-jam
loop-unroll-full=LoopFullUnroll loop-vectorize loop-versioning loop-versioning-licm lower-atomic
lower-constant-intrinsics lower-expect=LowerExpectIntrinsic lower-invoke lower-matrix-intrinsics
lower-switch mem2reg=Promote memcpyopt mergefunc=MergeFunctions mergeicmps
mergereturn=UnifyFunctionExitNodes mldst-motion=MergedLoadStoreMotion move-auto-init
nary-reassociate newgvn openmp-opt openmp-opt-cgscc partial-inliner partially-inline-libcalls
pgo-icall-prom=PGOIndirectCallPromotion pgo-memop-opt=PGOMemOPSizeOpt reassociate
reg2mem=RegToMem rel-lookup-table-converter rpo-function-attrs=ReversePostOrderFunctionAttrs
scalarizer sccp separate-const-offset-from-gep simple-loop-unswitch simplifycfg sink=Sinking
slp-vectorizer slsr=StraightLineStrengthReduce speculative-execution sroa strip-dead-prototypes
structurizecfg tailcallelim unify-loop-exits vector-combine
asan=AddressSanitizer hwasan=HWAddressSanitizer msan=MemorySanitizer tsan=ThreadSanitizer
tsan-module=ModuleThreadSanitizer dfsan=DataFlowSanitizer nsan=NumericalStabilitySanitizer
rtsan=RealtimeSanitizer tysan=TypeSanitizer sancov-module=SanitizerCoverage bounds-checking
pgo-instr-gen=PGOInstrumentationGen instrprof=InstrProfilingLowering memprof=MemProfiler
insert-gcov-profiling=GCOVProfiler stack-protector safe-stack";

/// The starts of the names of passes that are meant to change what a module does or exports: they
/// instrument it, lower it to a runtime or a target, or take the program for closed.
const NOT_PRESERVING: &str = "
asan hwasan msan tsan dfsan nsan rtsan tysan sancov sanmd bounds-checking pgo-instr-gen instrprof
memprof ctx-instr insert-gcov ee-instrument post-inline-ee-instrument pseudo-probe alloc-token kcfi
cfguard cross-dso-cfi jmc-instrumenter poison-checking stack-protector safe-stack
internalize forceattrs metarenamer name-anon-globals rewrite-symbols extract-blocks function-import
canonicalize-aliases embed-bitcode strip-nondebug strip-gc-relocates global-merge
lower-invoke lowerinvoke lower-atomic loweratomic lower-emutls lower-global-dtors lower-ifunc
lowertypetests wholeprogramdevirt expand-variadics atomic-expand pre-isel-intrinsic-lowering
replace-with-veclib place-safepoints rewrite-statepoints-for-gc gc-lowering shadow-stack-gc-lowering
dwarf-eh-prepare dwarfehprepare sjlj-eh-prepare wasm-eh-prepare win-eh-prepare winehprepare
objc-arc openmp-opt hipstdpar amdgpu- nvptx- nvvm- dxil- spirv- bpf- wasm-";

/// The starts of the names of passes that only look.
const ANALYSES: &str = "print require invalidate verify dot- view- aa-eval lint instcount no-op count-visits helloworld";

pub(crate) fn preserves_behaviour(pass: &str) -> bool {
    !NOT_PRESERVING.split_whitespace().any(|start| pass.starts_with(start))
}

pub(crate) fn is_analysis(pass: &str) -> bool {
    ANALYSES.split_whitespace().any(|start| pass.starts_with(start))
}

/// Whether the pass sees several functions and yet assumes nothing of who calls the one that it changes.
pub(super) fn ignores_callers(pass: &str) -> bool {
    matches!(pass, "inline" | "always-inline")
}

/// Names the passes of one log.
#[derive(Default)]
pub(super) struct Names {
    /// The passes that the command names, among which are those of plugins.
    pub(super) own: Vec<String>,
    /// The legacy passes' flags, each with the description that its dumps show.
    pub(super) described: Vec<(String, String)>,
}

impl Names {
    pub(super) fn spell(&self, logged: &str) -> String {
        // From release 13 on, a legacy pass has its flag after its description.
        if let Some((_, flag)) = logged.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("))
            && !flag.contains(' ')
        {
            return flag.to_owned();
        }
        if let Some((flag, _)) = self.described.iter().find(|row| row.1 == logged) {
            return flag.clone();
        }
        let class =
            logged.split('<').next().and_then(|class| class.rsplit("::").next()).unwrap_or(logged);
        let letters = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
        let wanted = [letters(class), letters(class.strip_suffix("Pass").unwrap_or(class))];
        let known = PASSES.split_whitespace().map(|row| row.split_once('=').unwrap_or((row, row)));
        let mut all = known.chain(self.own.iter().map(|name| (name.as_str(), name.as_str())));
        if let Some((name, _)) = all.find(|row| wanted.contains(&letters(row.1))) {
            return name.to_owned();
        }
        let is_foreign = |name: &&String| {
            !is_analysis(name)
                && name.as_str() != "default"
                && !PASSES.split_whitespace().any(|row| row.split('=').next() == Some(name))
        };
        match self.own.iter().filter(is_foreign).collect::<std::collections::BTreeSet<_>>() {
            only if only.len() == 1 && !self.own.iter().any(|name| name == "default") => {
                only.into_iter().cloned().collect()
            }
            _ => class.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logged_pass_gets_its_spelling() {
        let names = Names {
            own: ["sroa", "peep"].map(String::from).into(),
            described: vec![("gvn".into(), "Global Value Numbering".into())],
        };
        for (logged, name) in [
            ("InstCombinePass", "instcombine"),
            ("SROA", "sroa"),
            ("PromotePass", "mem2reg"),
            ("Global Value Numbering", "gvn"),
            ("Dead Global Elimination (globaldce)", "globaldce"),
            ("(anonymous namespace)::PeepPass", "peep"),
            ("MyOwnFolder", "peep"),
        ] {
            assert_eq!(names.spell(logged), name);
        }
    }
}
