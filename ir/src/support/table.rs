//! The table itself. A `*` in a name stands for any text, and a plain name comes before any such.

use super::Construct::{self, Attribute, Bundle, Flag, Intrinsic, Metadata, StringAttribute};
use super::Support::{
    self, Audited, Checked, Modelled, NoMeaning, Played, Promise, Tolerated, Unmodelled,
};

/// A string attribute with one of these values says only what holds without it.
pub(super) const DEFAULT_VALUES: [&str; 1] = ["false"];

#[rustfmt::skip]
pub const TABLE: &[(Construct, Support, &str)] = &[
    (Attribute, Checked, "align byref byval captures dead_on_return dead_on_unwind dereferenceable
        dereferenceable_or_null initializes memory noalias nocreateundeforpoison nofpclass nofree nonnull
        norecurse noreturn nosync range readnone readonly returned sret vscale_range writable writeonly"),
    (Attribute, Modelled, "inreg mustprogress nocallback noext noundef nounwind null_pointer_is_valid signext
        strictfp willreturn zeroext"),
    (Attribute, Tolerated, "builtin convergent nest nobuiltin nodivergencesource
        swiftasync swiftself"),
    (Attribute, Played, "allocalign allockind allocptr allocsize speculatable"),
    (Attribute, Unmodelled, "coro_elide_safe coro_only_destroy_when_complete inalloca naked preallocated
        presplitcoroutine returns_twice swifterror"),
    (Attribute, NoMeaning, "alignstack alwaysinline cold disable_sanitizer_instrumentation elementtype
        fn_ret_thunk_extern hot hybrid_patchable immarg indirect-tls-seg-refs inlinehint jumptable minsize
        no-jump-tables no_sanitize_* nocf_check noduplicate noimplicitfloat noinline nomerge nonlazybind
        noprofile noredzone nosanitize_* optdebug optforfuzzing optnone optsize safestack sanitize_*
        shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong uwtable"),

    (StringAttribute, Played, "alloc-family alloc-variant-zeroed"),
    (StringAttribute, Promise, "*-fp-math"),
    (StringAttribute, Modelled, "denormal-fp-math denormal-fp-math-f32"),
    (StringAttribute, Unmodelled, "thunk"),
    (StringAttribute, Tolerated, "no-builtin*"),
    (StringAttribute, NoMeaning, "dontcall-error dontcall-warn frame-pointer instcombine-no-verify-fixpoint
        min-legal-vector-width modular-format no-inline-line-tables no-jump-tables no-stack-arg-probe
        no-trapping-math nooutline patchable-function* prefer-vector-width probe-stack stack-probe-size
        stack-protector-* target-cpu target-features tune-cpu vector-function-abi-variant warn-stack-size"),

    (Flag, Modelled, "disjoint exact inbounds ninf nnan nneg nsw nsz nusw nuw samesign volatile weak"),
    (Flag, Tolerated, "afn arcp contract reassoc"),
    (Flag, Promise, "inrange"),
    (Flag, Unmodelled, "inalloca swifterror"),

    (Metadata, Tolerated, "fpmath"),
    (Metadata, Checked, "align callees captures dereferenceable dereferenceable_or_null nofree nonnull range"),
    (Metadata, Modelled, "llvm.loop llvm.loop.mustprogress noundef"),
    (Metadata, Audited, "alias.scope invariant.group invariant.load llvm.access.group
        llvm.loop.parallel_accesses llvm.mem.parallel_loop_access noalias tbaa tbaa.struct"),
    (Metadata, Promise, "absolute_symbol callback mmra noalias.addrspace vcall_visibility"),
    (Metadata, NoMeaning, "DIAssignID alloc_token annotation associated callee_type callsite
        coro.outside.frame dbg exclude func_sanitize heapallocsite implicit.ref irr_loop kcfi_type
        llvm.licm.disable llvm.loop.disable_nonforced llvm.loop.distribute.* llvm.loop.estimated_trip_count
        llvm.loop.interleave.* llvm.loop.isdistributed llvm.loop.isvectorized llvm.loop.licm_versioning.*
        llvm.loop.peeled.* llvm.loop.unroll* llvm.loop.unswitch.* llvm.loop.vectorize.*
        llvm.preserve.access.index make.implicit memprof nontemporal nosanitize pcsections prof
        section_prefix srcloc stack-protector type unpredictable"),

    (Bundle, Modelled, "align dereferenceable dereferenceable_or_null nonnull noundef separate_storage"),
    (Bundle, Played, "deopt"),
    (Bundle, NoMeaning, "cold ignore"),
    (Bundle, Unmodelled, "cfguardtarget clang.arc.attachedcall convergencectrl deactivation-symbol funclet
        gc-live gc-transition kcfi preallocated ptrauth"),

    (Intrinsic, Modelled, "abs acos allow.runtime.check allow.ubsan.check annotation
        arithmetic.fence asin assume atan atan2 bitreverse bswap canonicalize ceil clmul
        convert.from.fp16 convert.to.fp16 copysign cos cosh ctlz ctpop cttz eh.typeid.for
        *.element.unordered.atomic exp exp10 exp2 expect expect.with.probability
        experimental.constrained.* experimental.cttz.elts experimental.get.vector.length
        experimental.guard experimental.memset.pattern experimental.noalias.scope.decl
        experimental.vector.* experimental.vp.* experimental.widenable.condition fabs *.fix
        *.fix.sat floor fma fmuladd fptosi.sat fptoui.sat fptrunc.round frexp fshl fshr
        get.active.lane.mask get.rounding invariant.end invariant.start is.constant is.fpclass
        launder.invariant.group ldexp lifetime.end lifetime.start llrint llround load.relative
        log log10 log2 loop.dependence.* lrint lround masked.compressstore masked.expandload
        masked.gather masked.load masked.scatter masked.store matrix.* maximum maximumnum maxnum
        memcpy memcpy.inline memmove memset memset.inline minimum minimumnum minnum modf
        nearbyint objectsize pow powi ptr.annotation ptrmask rint round roundeven sadd.sat
        sadd.with.overflow scmp set.rounding sideeffect sin sincos sinh smax smin
        smul.with.overflow sqrt ssa.copy sshl.sat ssub.sat ssub.with.overflow stackrestore
        stacksave stepvector strip.invariant.group tan tanh threadlocal.address trap trunc
        uadd.sat uadd.with.overflow ubsantrap ucmp umax umin umul.with.overflow ushl.sat usub.sat
        usub.with.overflow va_copy va_end va_start vector.deinterleave* vector.extract
        vector.insert vector.interleave* vector.partial.reduce.* vector.reduce.* vector.reverse
        vector.splice* vp.* vscale"),
    (Intrinsic, NoMeaning, "dbg.* donothing fake.use prefetch pseudoprobe var.annotation"),
    (Intrinsic, Tolerated, "addressofreturnaddress adjust.trampoline call.preallocated.*
        clear_cache codeview.annotation coro.* debugtrap experimental.deoptimize
        experimental.gc.* frameaddress gcread gcroot gcwrite get.dynamic.area.offset get.fpenv
        get.fpmode init.trampoline instrprof.* localescape localrecover loop.decrement
        loop.decrement.reg *.loop.iterations objc.* pcmarker preserve.* protected.field.ptr
        read_register read_volatile_register readcyclecounter readsteadycounter reloc.none
        reset.fpenv reset.fpmode returnaddress seh.* set.fpenv set.fpmode sincospi sponentry
        stackaddress stackguard stackprotector swift.async.context.addr thread.pointer
        type.checked.load type.checked.load.relative type.test vp.load.ff write_register"),
];
