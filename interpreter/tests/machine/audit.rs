//! Runs that keep or break the claims of their metadata.

use optwitness_interpreter::Machine;

use crate::support::{LIMITS, describe, module};

const PRELUDE: &str = r#"
@g = global [4 x i32] zeroinitializer
@h = global [4 x i32] zeroinitializer
declare void @unknown()
declare void @pure() memory(none)
define void @set(ptr %p) { store i32 1, ptr %p
  ret void }
define void @scoped(ptr %p, ptr %q) { store i32 1, ptr %p, !alias.scope !24
  store i32 1, ptr %q, !noalias !24
  ret void }
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!6 = !{!"another root"}
!7 = !{!"stranger", !6, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!5, !2, i64 8}
!16 = !{!7, !7, i64 0}
!17 = !{!2, !2, i64 0, i64 1}
!18 = !{i64 0, i64 4, !11, i64 4, i64 4, !12}
!20 = distinct !{!20}
!21 = distinct !{!21, !20}
!22 = distinct !{!22, !20}
!24 = !{!21}
!25 = !{!21, !22}
!26 = !{!22}
!27 = distinct !{!27, !"LVerDomain"}
!28 = distinct !{!28, !27}
!29 = !{!28}
!30 = !{}
!31 = distinct !{}
"#;

/// Each row is `body => what is broken`, where `W` and `R` write and read the start of `@g`,
/// and `D` declares a scope.
fn table(rows: &str) {
    for row in rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let (body, expected) = row.split_once(" => ").unwrap();
        let body = body.replace('W', "store i32 1, ptr @g").replace('R', "load i32, ptr @g");
        let body =
            body.replace('D', "call void @llvm.experimental.noalias.scope.decl(metadata !24)");
        let body = body.replace("; ", "\n");
        let module = module(&format!("{PRELUDE}\ndefine i8 @f() {{\n{body}\nret i8 7\n}}"));
        let mut machine = Machine::new(&module, LIMITS);
        machine.start_audit();
        assert_eq!(describe(&mut machine, &[]), "7", "{row}");
        let found = match (machine.breach(), machine.suspected_claim(true)) {
            (Some(breach), _) if breach.certain.is_some() => breach.claim.to_owned(),
            (Some(breach), _) => format!("{}, perhaps", breach.claim),
            (None, Some(kind)) if machine.suspected_claim(false).is_some() => {
                format!("{kind}, suspected")
            }
            (None, Some(kind)) => format!("{kind}, by reading"),
            (None, None) => "nothing".to_owned(),
        };
        assert_eq!(found, expected, "{row}");
        machine.reset();
        assert!(machine.breach().is_none() && machine.suspected_claim(true).is_none());
    }
}

#[test]
fn types_conflict_unless_one_lies_on_the_path_of_the_other() {
    table(
        "W, !tbaa !11; R, !tbaa !12 => !tbaa
        R, !tbaa !12; W, !tbaa !11 => !tbaa
        R, !tbaa !11; R, !tbaa !12 => nothing
        W, !tbaa !11; R => nothing
        W, !tbaa !11; R, !tbaa !10 => nothing
        W, !tbaa !11; R, !tbaa !14 => nothing
        W, !tbaa !13; R, !tbaa !14 => !tbaa
        W, !tbaa !15; R, !tbaa !14 => nothing
        W, !tbaa !15; R, !tbaa !13 => !tbaa
        W, !tbaa !11; R, !tbaa !16 => nothing
        W, !tbaa !11; load i32, ptr @h, !tbaa !12 => nothing
        W, !tbaa !11; load i32, ptr getelementptr (i8, ptr @g, i64 4), !tbaa !12 => nothing
        call void @set(ptr @g), !tbaa !11; R, !tbaa !12 => !tbaa, perhaps
        call void @set(ptr @h), !tbaa !11; W; R, !tbaa !12 => nothing
        call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr @h, i64 8, i1 0), !tbaa.struct !18; R, !tbaa !11 => nothing
        call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr @h, i64 8, i1 0), !tbaa.struct !18; R, !tbaa !12 => !tbaa, perhaps
        W, !tbaa !11; load <2 x i32>, ptr @g, align 4, !tbaa !12 => !tbaa, suspected",
    );
}

#[test]
fn scopes_conflict_within_one_call() {
    table(
        "W, !alias.scope !24; R, !noalias !24 => !noalias
        R, !noalias !25; W, !alias.scope !24 => !noalias
        W, !alias.scope !25; R, !noalias !24 => nothing
        W, !alias.scope !24; R, !alias.scope !24 => nothing
        call void @scoped(ptr @g, ptr @g) => !noalias
        call void @scoped(ptr @g, ptr @h); call void @scoped(ptr @h, ptr @g) => nothing
        R, !alias.scope !24; call void @set(ptr @g), !noalias !24 => !noalias
        W, !alias.scope !24; call void @unknown(), !noalias !24 => !noalias, by reading
        call void @unknown(), !noalias !24; W, !alias.scope !24 => !noalias, by reading
        R, !alias.scope !24; call void @unknown(), !noalias !24 => nothing
        W, !alias.scope !24; call void @pure(), !noalias !24 => nothing",
    );
}

#[test]
fn invariant_memory_conflicts_with_writes() {
    table(
        "R, !invariant.load !30; W => !invariant.load
        W; R, !invariant.load !30 => !invariant.load
        W; R, !tbaa !17 => !invariant.load, perhaps
        R, !invariant.load !30; store i32 0, ptr @g => !invariant.load, perhaps
        R, !invariant.load !30; R; call void @set(ptr @h) => nothing
        W; call ptr @llvm.invariant.start.p0(i64 4, ptr @g); R => nothing
        call ptr @llvm.invariant.start.p0(i64 -1, ptr @g); W => llvm.invariant.start, perhaps
        call ptr @llvm.invariant.start.p0(i64 4, ptr @h); W => nothing
        W, !invariant.group !30; R, !invariant.group !30 => nothing
        W, !invariant.group !30; W; R, !invariant.group !30 => !invariant.group, perhaps",
    );
}

#[test]
fn accesses_of_a_parallel_loop_conflict() {
    table(
        "W, !llvm.access.group !31; R, !llvm.access.group !31 => !llvm.access.group, perhaps
        W; R, !llvm.access.group !31; R, !llvm.access.group !31 => nothing",
    );
}

#[test]
fn a_scope_lasts_until_it_is_declared_again() {
    let twice = |before: &str, body: &str, expected: &str| {
        table(&format!(
            "br label %e; e:; {before}; br label %l; l:; %i = phi i64 [0, %e], [%n, %l]; %n = add i64 %i, 1; \
            %p = getelementptr i32, ptr @g, i64 %i; %q = getelementptr i32, ptr @g, i64 %n; {body}; \
            %c = icmp eq i64 %n, 3; br i1 %c, label %x, label %l; x: => {expected}"
        ));
    };
    let copy = |scopes: &str| {
        format!(
            "%v = load i32, ptr %p, !noalias {scopes}; store i32 %v, ptr %q, !alias.scope {scopes}"
        )
    };
    twice("R", &format!("D; {}", copy("!24")), "nothing");
    twice("D", &copy("!24"), "!noalias");
    twice("R", &format!("D; {}", copy("!26")), "!noalias");
    twice(
        "R",
        "D; load i32, ptr %p, !noalias !25; store i32 0, ptr %q, !alias.scope !26",
        "!noalias",
    );
    twice(
        "R",
        "D; load i32, ptr %p, !noalias !25; store i32 0, ptr %q, !alias.scope !24",
        "nothing",
    );
    twice("R", &copy("!29"), "!noalias, suspected");
    twice("D; load <2 x i32>, ptr @h, align 4", &copy("!24"), "!noalias, suspected");
}
