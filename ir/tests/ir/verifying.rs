use super::*;

/// Each is a whole module, or else the body of `@f` below, with the start of what is wrong with it.
const INVALID: &[(&str, &str)] = &[
    ("%a = add i32 %b, 1\n%b = add i32 %x, 1\nret i32 %a", "%b is not defined on every path"),
    ("%a = add i32 %a, 1\nret i32 %a", "%a is not defined on every path"),
    (
        "br i1 %c, label %l, label %e\nl:\n%a = add i32 %x, 1\nbr label %e\ne:\nret i32 %a",
        "%a is not defined on every path",
    ),
    (
        "%a = invoke i32 %p() to label %e unwind label %u\nu:\nlandingpad i8 cleanup\nbr label %e\ne:\nret i32 %a",
        "%a is not defined on every path",
    ),
    (
        "br i1 %c, label %e, label %e\ne:\n%a = phi i32 [0, %0]\nret i32 %a",
        "this phi has 1 entries, but 2 edges",
    ),
    (
        "br i1 %c, label %e, label %e\ne:\n%a = phi i32 [0, %0], [1, %0]\nret i32 %a",
        "this phi has two values",
    ),
    ("br label %e\ne:\n%a = phi i32 [0, %e]\nret i32 %a", "the blocks of this phi are not"),
    (
        "br label %e\ne:\n%b = add i32 0, 0\n%a = phi i32 [0, %0]\nret i32 %a",
        "a phi must come before",
    ),
    ("br label %0", "nothing may branch to the entry"),
    ("ret i64 0", "what is returned must be `i32`"),
    ("br i32 %x, label %e, label %e\ne:\nret i32 0", "the condition must be `i1`"),
    (
        "switch i32 %x, label %e [i32 1, label %e i32 1, label %e]\ne:\nret i32 0",
        "there are two cases for 1",
    ),
    ("%a = fadd i32 %x, %x\nret i32 0", "`fadd` does not work on `i32`"),
    ("%a = zext i32 %x to i8\nret i32 0", "`zext` cannot turn `i32` into `i8`"),
    ("%a = bitcast i32 %x to ptr\nret i32 0", "`bitcast` cannot turn"),
    ("%a = select nnan i1 %c, i32 0, i32 1\nret i32 0", "fast-math flags need"),
    (
        "%a = getelementptr {i8}, ptr %p, i32 0, i32 %x\nret i32 0",
        "index 1 must be a constant `i32`",
    ),
    (
        "%a = shufflevector <1 x i8> undef, <1 x i8> undef, <1 x i32> <i32 2>\nret i32 0",
        "each element of the mask",
    ),
    ("%a = load i32, i32 %x\nret i32 0", "the address must be a pointer"),
    ("store atomic i32 0, ptr %p acquire, align 4\nret i32 0", "this access cannot be `acquire`"),
    ("%a = call i32 (i8) %p(i32 0)\nret i32 0", "an argument must be `i8`"),
    ("%a = call nonnull i32 %p()\nret i32 0", "`nonnull` does not apply to `i32`"),
    ("call void %p(i32 returned 0)\nret i32 0", "a `returned` parameter is `i32`"),
    ("call noundef void %p()\nret i32 0", "`noundef` does not apply to `void`"),
    (
        "%a = musttail call i32 @f(i32 0, i1 %c, ptr %p)\nret i32 0",
        "a `musttail` call must be followed",
    ),
    (
        "%a = musttail call i32 %p()\nret i32 %a",
        "a `musttail` call must have its caller's parameter types",
    ),
    (
        "%a = call i32 @llvm.ctlz.i32(i32 %x, i1 %c)\nret i32 0",
        "argument 2 of `@llvm.ctlz.i32` must be a plain number",
    ),
    ("%a = call i32 @llvm.fabs.i32(i32 %x)\nret i32 0", "`@llvm.fabs.i32` cannot have the type"),
    ("call void @llvm.lifetime.start.p0(ptr %p)\nret i32 0", "a lifetime marker takes only"),
    (
        "br i1 %c, label %e, label %e, !prof !{!\"branch_weights\", i32 1}\ne:\nret i32 0",
        "there must be 2 branch weights",
    ),
    ("call void %p(), !prof !{!\"VP\", i32 1, i64 0}\nret i32 0", "a value profile needs"),
    ("%a = load i32, ptr %p, !range !{i8 0, i8 1}\nret i32 0", "`!range` takes pairs of `i32`"),
    (
        "invoke void %p() to label %e unwind label %e\ne:\nret i32 0",
        "an `invoke` must unwind to a pad",
    ),
    ("@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "aliases cannot form a cycle"),
    ("@g = external global i8\n@a = alias i8, ptr @g", "an alias must stand for a definition"),
    ("@g = addrspace(1) global i8 0\n@h = global ptr @g", "@g is in address space 1, not 0"),
    ("@g = global i32 trunc (i8 1 to i32)", "in a constant expression, `trunc` cannot"),
    ("declare internal void @g()", "a declaration cannot be `internal`"),
    ("declare void @g(i8 zeroext signext)", "`zeroext` and `signext` exclude each other"),
    ("declare void @g(i8 nounwind)", "a parameter cannot be `nounwind`"),
    ("declare void @g() optnone", "`optnone` needs `noinline`"),
    ("@g = global ptr ptrauth (ptr @g)", "`ptrauth` takes"),
    ("%a = getelementptr label, ptr %p\nret i32 0", "`label` has no size"),
    (
        "%a = getelementptr {<vscale x 1 x i8>}, ptr %p, i32 0\nret i32 0",
        "`getelementptr` cannot step over",
    ),
    ("%a = alloca {<vscale x 1 x i8>, i8}\nret i32 0", "`{ <vscale x 1 x i8>, i8 }` has no size"),
    ("%a = bitcast x86_amx poison to {i8}\nret i32 0", "`bitcast` cannot turn"),
    ("resume metadata !{}", "only a call or a pad can take metadata"),
    ("@g = global [1 x <vscale x 1 x i8>] zeroinitializer", "a global cannot be"),
    ("@g = global i8 0\n@a = ifunc i8, ptr @g", "a resolver must be"),
    ("declare ptr @r()\n@a = ifunc void (), ptr @r", "a resolver must be"),
    ("define i8 @r() {\nret i8 0\n}\n@a = ifunc void (), ptr @r", "a resolver must be"),
    (
        "@g = available_externally global i8 0\n@a = alias i8, ptr @g",
        "an alias must stand for a definition",
    ),
    (
        "@g = global i8 0\n@b = weak alias i8, ptr @g\n@a = alias i8, ptr @b",
        "an alias cannot stand for one that",
    ),
    ("@g = dllimport global i8 0", "only what is defined elsewhere can be `dllimport`"),
    ("$g = comdat any\n@g = common global i8 0, comdat", "what is `common` cannot be in a comdat"),
    (
        "$g = comdat any\n@g = available_externally global i8 0, comdat",
        "what is `available_externally` cannot be in a comdat",
    ),
    ("@llvm.used = global [1 x ptr] [ptr @llvm.used]", "`@llvm.used` must be an `appending` array"),
    ("@llvm.used = appending global [1 x i8] [i8 1]", "`@llvm.used` must be an `appending` array"),
    (
        "@llvm.global_ctors = appending global [1 x {i32, ptr}] zeroinitializer",
        "`@llvm.global_ctors` must be an `appending` array",
    ),
    ("%a = call token %p()\nret i32 0", "only an intrinsic can take or return `token`"),
    ("call void %p(token none)\nret i32 0", "only an intrinsic can take or return `token`"),
    ("call void %p(i32 immarg %x)\nret i32 0", "only an intrinsic can have `immarg`"),
    ("call void %p(ptr elementtype(i8) %p)\nret i32 0", "only an intrinsic can have `elementtype`"),
    ("declare void @g(ptr elementtype(i8))", "only an intrinsic can have `elementtype`"),
    ("call void %p(ptr swifterror %p)\nret i32 0", "a `swifterror` argument must be"),
    ("declare void @g(ptr inalloca(i8), i8)", "only the last parameter can be `inalloca`"),
    ("call void (...) %p(ptr sret(i8) %p)\nret i32 0", "a variable argument cannot be `sret`"),
    ("call void %p(ptr byval([4294967296 x i8]) %p)\nret i32 0", "`byval` cannot pass 4 GiB"),
    (
        "%a = load i32, ptr %p, !range !{i32 4, i32 8, i32 0, i32 6}\nret i32 0",
        "the pairs of `!range` must be",
    ),
    (
        "%a = load i32, ptr %p, !range !{i32 0, i32 2, i32 2, i32 6}\nret i32 0",
        "the pairs of `!range` must be",
    ),
    (
        "%a = load i8, ptr %p, !range !{i8 -100, i8 -90, i8 0, i8 2, i8 9, i8 -100}\nret i32 0",
        "the pairs of `!range` must be",
    ),
    ("%a = load ptr, ptr %p, !nonnull !{i8 0}\nret i32 0", "`!nonnull` must be empty"),
    ("%a = call i8 @llvm.bswap.i8(i8 0)\nret i32 0", "`@llvm.bswap.i8` cannot have the type"),
    (
        "%a = call i1 @llvm.scmp.i1.i8(i8 0, i8 0)\nret i32 0",
        "`@llvm.scmp.i1.i8` cannot have the type",
    ),
    (
        "%a = call <2 x i8> @llvm.ucmp.v2i8.i8(i8 0, i8 0)\nret i32 0",
        "`@llvm.ucmp.v2i8.i8` cannot have the type",
    ),
    (
        "%a = call <2 x i8> @llvm.lround.v2i8.f32(float 0.0)\nret i32 0",
        "`@llvm.lround.v2i8.f32` cannot have the type",
    ),
    (
        "%a = call i8 @llvm.ptrmask.i8.i8(i8 0, i8 0)\nret i32 0",
        "`@llvm.ptrmask.i8.i8` cannot have the type",
    ),
    (
        "%a = call ptr @llvm.ptrmask.p0.i8(ptr %p, i8 0)\nret i32 0",
        "`@llvm.ptrmask.p0.i8` cannot have the type",
    ),
    (
        "%a = call float @llvm.vector.reduce.add.v2f32(<2 x float> poison)\nret i32 0",
        "`@llvm.vector.reduce.add.v2f32` cannot have the type",
    ),
    (
        "%a = call i8 @llvm.vector.reduce.fmax.v2i8(<2 x i8> poison)\nret i32 0",
        "`@llvm.vector.reduce.fmax.v2i8` cannot have the type",
    ),
    ("%a = call i8 @llvm.smul.fix.i8(i8 0, i8 0, i32 8)\nret i32 0", "the scale must be at most 7"),
    (
        "%a = call i1 @llvm.is.fpclass.f32(float 0.0, i32 1024)\nret i32 0",
        "this is no set of float classes",
    ),
    (
        "%a = call ptr @llvm.threadlocal.address.p0(ptr %p)\nret i32 0",
        "`@llvm.threadlocal.address.p0` takes only",
    ),
    ("call void @llvm.va_start.p0(ptr %p)\nret i32 0", "only a variadic function can call"),
    (
        "invoke void @llvm.trap() to label %e unwind label %u\nu:\nlandingpad i8 cleanup\nbr label %e\ne:\nret i32 0",
        "`@llvm.trap` cannot be the callee of `invoke`",
    ),
    ("callbr void %p() to label %e []\ne:\nret i32 0", "`callbr` can call only"),
    ("ret i32 0\nd:\ncatchret from none to label %d", "`catchret` needs a `catchpad`"),
    ("ret i32 0\nd:\ncleanupret from none unwind to caller", "`cleanupret` needs a `cleanuppad`"),
    ("ret i32 0\nd:\n%a = catchpad within none []\nret i32 0", "`catchpad` needs a `catchswitch`"),
    (
        "%a = shufflevector <vscale x 2 x i8> poison, <vscale x 2 x i8> poison, <vscale x 2 x i32> splat (i32 1)\nret i32 0",
        "a scalable mask must be",
    ),
    (
        "%a = call i32 (i32) @llvm.ctlz.i32(i32 0, i1 0, i1 0)\nret i32 0",
        "this call has 3 arguments",
    ),
    (
        "declare void @llvm.dbg.value()\ndeclare i8 @llvm.ctlz.i8(i8)\ndefine void @g() personality ptr @g {\ninvoke void @llvm.dbg.value() to label %e unwind label %e\ne:\nret void\n}",
        "this uses a global that was removed",
    ),
    ("%a = add i32 0, 0, !fpmath !{float 1.0}\nret i32 0", "`!fpmath` needs"),
    (
        "%a = call <1 x i8> @llvm.masked.gather.v1i8.v1i8(<1 x i8> poison, <1 x i1> poison, <1 x i8> poison)\nret i32 0",
        "`@llvm.masked.gather.v1i8.v1i8` cannot have the type",
    ),
    (
        "call void @llvm.masked.scatter.v1i8.v2p0(<1 x i8> poison, <2 x ptr> poison, <1 x i1> poison)\nret i32 0",
        "`@llvm.masked.scatter.v1i8.v2p0` cannot have the type",
    ),
    ("%a = va_arg metadata !{}, i32\nret i32 0", "only a call or a pad can take metadata"),
    (
        "declare void @llvm.trap()\ndefine ptr @g() {\nret ptr @llvm.trap\n}",
        "an intrinsic can only be called",
    ),
    (
        "@g = global ptr getelementptr (i8, ptr @llvm.trap, i8 1)\ndeclare void @llvm.trap()",
        "an intrinsic can only be called",
    ),
];

/// What looks wrong, and LLVM accepts.
const VALID: &[&str] = &[
    "ret i32 0\ndead:\n%a = add i32 %b, %a\n%b = add i32 0, 0\nret i32 %a",
    "ret i32 0\ndead:\n%a = phi i32\nret i32 %a",
    "%a = invoke i32 %p() to label %e unwind label %u\nu:\nlandingpad i8 cleanup\nbr label %e\ne:\n%b = phi i32 [%a, %0], [0, %u]\nret i32 %b",
    "%a = musttail call i32 @f(i32 0, i1 %c, ptr %p)\nret i32 poison",
    "%a = call i64 @f()\nret i32 0",
    "%a = bitcast ptr %p to <1 x ptr>\n%b = getelementptr <2 x i8>, ptr %p, i8 0, i128 9\nret i32 0",
    "%a = call nnan { float, float } %p(i32 range(i32 0, 0) 1)\nret i32 0",
    "call void @llvm.lifetime.start.p0(ptr poison)\nret i32 0",
    "%a = load i8, ptr %p, !range !{i8 -100, i8 -90, i8 0, i8 2, i8 9, i8 -101}\nret i32 0",
    "%a = alloca {<vscale x 1 x i8>, <vscale x 1 x i8>}\n%b = getelementptr [2 x <vscale x 1 x i8>], ptr %p, i8 1\nret i32 0",
    "%a = alloca swifterror ptr\ncall void %p(ptr swifterror %a)\nret i32 0",
    "call void asm \"\", \"*m\"(ptr elementtype(i8) %p)\nret i32 0",
    "%a = call i8 @llvm.umul.fix.i8(i8 0, i8 0, i32 8)\n%b = call i2 @llvm.scmp.i2.i8(i8 0, i8 0)\nret i32 0",
    "invoke void @llvm.donothing() to label %e unwind label %u\nu:\nlandingpad i8 cleanup\nbr label %e\ne:\nret i32 0",
];

fn whole(case: &str) -> String {
    if case.starts_with(['@', '$', 'd']) {
        return case.to_owned();
    }
    format!("define i32 @f(i32 %x, i1 %c, ptr %p) personality ptr @f {{\n{case}\n}}")
}

#[test]
fn each_broken_rule_is_named() {
    for (case, wanted) in INVALID {
        let errors = ir::verify(&ir::read(whole(case).as_bytes()).unwrap()).expect_err(case);
        assert!(errors[0].message().starts_with(wanted), "{case}\n{}", errors[0]);
    }
}

#[test]
fn odd_but_valid_modules_pass() {
    for case in VALID {
        assert!(module(&whole(case)).instruction_count() > 1);
    }
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_agrees_on_every_case() {
    INVALID.iter().for_each(|(case, _)| assert!(opt(22, &whole(case)).is_err(), "{case}"));
    VALID.iter().for_each(|case| assert_eq!(opt(22, &whole(case)).err(), None, "{case}"));
}

#[test]
fn an_old_release_allows_a_value_profile_without_values() {
    let module =
        ir::read(whole("call void %p(), !prof !{!\"VP\", i32 1, i64 0}\nret i32 0").as_bytes())
            .unwrap();
    assert!(ir::verify_for(&module, ir::Dialect::new(16).unwrap()).is_ok());
}

#[test]
fn all_errors_are_collected_with_their_places() {
    let text = whole("  %a = fadd i32 %x, %x\n  ret i64 0");
    let errors = ir::verify(&ir::read(text.as_bytes()).unwrap()).unwrap_err();
    assert_eq!(errors.len(), 2);
    assert_contains(&errors[1].render("f.ll", &text, false), &["f.ll:3:3", "ret i64 0"]);
    assert_contains(&errors[0].render("", "", false), &["in @f: %a = fadd i32 %x, %x"]);
}

#[test]
fn what_a_faulty_pass_leaves_is_reported_and_can_be_printed() {
    let original = module(&format!(
        "@g = global i32 0\n{}",
        whole("%a = load i32, ptr @g\nbr label %e\ne:\nret i32 %a")
    ));
    let (id, variable) = (original.find_function("f").unwrap(), original.find_global("g").unwrap());
    let entry = original.functions[id].entry().unwrap();
    let broken = |damage: &dyn Fn(&mut Module)| {
        let mut module = original.clone();
        damage(&mut module);
        (
            ir::verify(&module).unwrap_err()[0].message().to_owned(),
            ir::read(ir::print(&module).as_bytes()).is_err(),
        )
    };
    let expect = |message: &str| (message.to_owned(), true);
    assert_eq!(
        broken(&|module| module.remove(variable)),
        expect("this uses a global that was removed")
    );
    assert_eq!(
        broken(&|module| _ = module.functions[id][entry].insts.remove(0)),
        expect("this uses a value that is not in the function")
    );
    assert_eq!(
        broken(&|module| _ = module.functions[id][entry].insts.pop()),
        expect("a block must end in a terminator")
    );
    assert_eq!(
        broken(&|module| _ = module.functions[id].layout.pop()),
        expect("this names a block that is not in the function")
    );
}
