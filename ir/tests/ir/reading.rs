use super::*;

#[test]
fn printing_is_a_fixed_point() {
    let printed = ir::print(&module(EVERYTHING));
    assert_eq!(ir::print(&module(&printed)), printed);
    assert_contains(
        &printed,
        &[
            r#"c"a\22\5C\0A\FF\00""#,
            "i128 -170141183460469231731687303715884105728, i200 -2,",
            "half 0xH3E00, bfloat 0xR3F80, float -0.000000e+00, float 0x7FF4000000000000,",
            "fp128 0xL00000000000000013FFF000000000000",
            "@early = global ptr blockaddress(@flow, %target)",
            "captures(address_is_null, ret: address, provenance)",
            "memory(read, argmem: readwrite, errnomem: none)",
            "%one = alloca %pair, align 8",
            "acq_rel monotonic, align 8",
        ],
    );
}

#[test]
#[ignore = "needs LLVM 22"]
fn llvm_reads_our_output_as_the_same_module() {
    assert_eq!(opt(22, &ir::print(&module(EVERYTHING))).unwrap(), opt(22, EVERYTHING).unwrap());
}

const PLAIN: &str = "; RUN: opt %s\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

#[test]
fn files_as_people_have_them_give_the_same_module() {
    let utf16 = |unit: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{PLAIN}").replace('\n', "\r\n").encode_utf16().flat_map(unit).collect()
    };
    let variants: Vec<Vec<u8>> = vec![
        PLAIN.replace('\n', "\r\n").into(),
        PLAIN.replace('\n', "\r").into(),
        PLAIN.replace(' ', "\t").trim_end().into(),
        format!("\u{FEFF}{PLAIN}\x1A").into(),
        format!("*** IR Dump Before SCCPPass on f ***\n{PLAIN}").into(),
        format!("; *** IR Dump Before SCCPPass on f ***\n/* a {{ comment */{PLAIN}").into(),
        [b"; caf\xE9 {\n", PLAIN.as_bytes()].concat(),
        utf16(u16::to_le_bytes, "\u{FEFF}"),
        utf16(u16::to_be_bytes, "\u{FEFF}"),
        utf16(u16::to_le_bytes, "\u{FEFF}\u{FEFF}"),
        format!("\u{FEFF}\u{FEFF}{PLAIN}").into(),
    ];
    for bytes in variants {
        assert_eq!(ir::print(&ir::read(&bytes).unwrap()), ir::print(&module(PLAIN)), "{bytes:?}");
    }
}

#[test]
fn bytes_that_are_not_utf8_pass_through() {
    let latin1 = b"@g = global [1 x i8] c\"\xE9\"\n";
    for mark in [&b""[..], b"\xEF\xBB\xBF"] {
        assert_eq!(*ir::decode(&[mark, latin1].concat()).unwrap(), *latin1);
    }
}

#[test]
fn encodings_that_are_not_read_are_named() {
    let refused = |bytes: Vec<u8>, encoding| {
        assert_contains(&ir::read(&bytes).unwrap_err().to_string(), &[encoding, "as UTF-8"]);
    };
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        refused(PLAIN.encode_utf16().flat_map(unit).collect(), "UTF-16 with no byte-order mark");
    }
    for unit in [u32::to_le_bytes, u32::to_be_bytes] {
        for text in [PLAIN, &format!("\u{FEFF}{PLAIN}")] {
            refused(text.chars().map(u32::from).flat_map(unit).collect(), "UTF-32");
        }
    }
}

#[test]
fn decoding_keeps_lines_and_comments_out_banners() {
    assert_eq!(
        *ir::decode(b"*** IR Dump After X ***\r\ndeclare void @f()\r\n").unwrap(),
        *b"; *** IR Dump After X ***\ndeclare void @f()\n"
    );
}

#[test]
fn other_kinds_of_file_are_named() {
    let cases: [(&[u8], &str, &str); 7] = [
        (b"BC\xC0\xDE\x35\x14", "LLVM bitcode", "llvm-dis"),
        (b"#include <stdio.h>\nint main() {}", "C or C++ source", "-emit-llvm"),
        (b"// add\nint add(int a) { return a; }", "C or C++ source", "-emit-llvm"),
        (b"module {\n  func.func @f() { return }\n}", "MLIR", "mlir-translate"),
        (b"fn main() {}", "Rust source", "--emit=llvm-ir"),
        (b" \n", "is empty", "succeeded"),
        (b"; nothing\n", "only comments", "succeeded"),
    ];
    for (bytes, what, help) in cases {
        assert_contains(&ir::read(bytes).unwrap_err().to_string(), &[what, help]);
    }
}

#[test]
fn errors_have_their_place_and_cause() {
    let body = |line: &str| format!("define i32 @f(i32 %x) {{\n{line}\n  ret i32 0\n}}\n");
    let cases = [
        (body("  %y = add i32 %z, 1"), (2, 16), "`%z` is not defined"),
        (body("  %y = add i64 %x, 1"), (2, 16), "`%x` is `i32`, not `i64`"),
        (body("  %x = add i32 0, 1"), (2, 3), "`%x` is defined twice"),
        (body("  %0 = add i32 0, 1"), (2, 3), "must be numbered 1 or higher"),
        (body("  %y = ad i32 0, 1"), (2, 8), "expected an instruction, found `ad`"),
        (
            body("  %y = fadd float 0.1, 1.0"),
            (2, 19),
            "`0.1` is not exactly a value of type `float`",
        ),
        (body("  %y\u{A0}= add i32 0, 1"), (2, 5), "a no-break space"),
        (body("  %café = add i32 0, 1"), (2, 7), "needs quotes"),
        (body("  br label %gone"), (2, 12), "no block `%gone`"),
        (body("  call void @g()"), (2, 13), "`@g` is not defined"),
        (body("  call void @g(ptr @f, (i32 1)"), (2, 24), "expected a type"),
        (body("  %y = add i32 0, 1, !dbg !3"), (2, 27), "`!3` is not defined"),
        (body("  %y = add i32 0, 1\nnext:"), (3, 1), "must end in a terminator"),
        ("define i32 @f() {\n  ret i32".to_owned(), (2, 10), "the input ends here"),
        ("@g = global [2 x i8] [i8 1]".to_owned(), (1, 22), "has 2 elements, not 1"),
        ("@g = global [1 x i8] c\"x".to_owned(), (1, 23), "never closed"),
        ("%t = type { [1 x %t] }".to_owned(), (1, 1), "contains itself"),
        (
            "*** IR Dump a\ndeclare void @f()\n*** IR Dump b\ndeclare void @f()".to_owned(),
            (4, 14),
            "holds 2 dumps",
        ),
    ];
    for (text, place, cause) in cases {
        let error = ir::read(text.as_bytes()).unwrap_err();
        assert_contains(&error.to_string(), &[cause]);
        let place = format!("line {}, column {}: ", place.0, place.1);
        assert!(error.to_string().starts_with(&place), "{error}");
    }
}

#[test]
fn a_rendered_error_shows_the_file_and_the_text() {
    let text = b"; \xFF\r\n@g = global i32 null\r\n";
    let rendered = ir::read(text).unwrap_err().render("my file.ll", text, false);
    assert_contains(&rendered, &["my file.ll:2:17", "@g = global i32 null", "^^^^"]);
}

#[test]
fn clashing_local_names_are_made_distinct() {
    let mut module = module(
        "define i32 @f(i32 %x) {\n  %x1 = add i32 %x, 1\n  %y = add i32 %x1, 2\n  ret i32 %y\n}",
    );
    let (id, x) = (module.find_function("f").unwrap(), module.ctx.find_name("x"));
    let second = module.functions[id].inst_ids().nth(1).unwrap();
    module.functions[id][second].name = x;
    assert_contains(
        &ir::print(&module),
        &["%x1 = add i32 %x, 1", "%x2 = add i32 %x1, 2", "ret i32 %x2"],
    );
}

#[test]
fn what_is_gone_prints_as_poison_or_null_where_only_metadata_mentions_it() {
    let text = "@g = global i8 0\ndefine void @f() {\n  %x = add i32 1, 2\n #dbg_value(i32 %x, !0, !DIExpression(), !0)\n  ret void\n}\n!0 = !{ptr @g}";
    let mut module = module(text);
    let id = module.find_function("f").unwrap();
    let entry = module.functions[id].entry().unwrap();
    module.functions[id].retain_insts(entry, |_, inst| inst.is_terminator());
    module.remove(module.find_global("g").unwrap());
    assert_contains(&ir::print(&module), &["#dbg_value(i32 poison, !0,", "!0 = !{null}"]);
}

#[test]
fn an_empty_module_can_be_read_back() {
    assert_eq!(module(&ir::print(&Module::default())).globals().count(), 0);
}
