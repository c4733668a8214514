; Optimizers may rely on what metadata claims about aliasing, and on no more.

@g = global i32 0
declare void @unknown()

define i32 @src.agree.types_differ(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}
define i32 @tgt.agree.types_differ(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !4
  ret i32 1
}

define i32 @src.value.types_are_the_same(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !3
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}
define i32 @tgt.value.types_are_the_same(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !3
  ret i32 1
}

define i32 @src.agree.scopes_exclude(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !8
  store i32 2, ptr %q, !noalias !8
  %r = load i32, ptr %p, !alias.scope !8
  ret i32 %r
}
define i32 @tgt.agree.scopes_exclude(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !8
  store i32 2, ptr %q, !noalias !8
  ret i32 1
}

define i32 @src.value.scopes_are_the_same(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !8
  store i32 2, ptr %q, !alias.scope !8
  %r = load i32, ptr %p, !alias.scope !8
  ret i32 %r
}
define i32 @tgt.value.scopes_are_the_same(ptr %p, ptr %q) {
  store i32 1, ptr %p, !alias.scope !8
  store i32 2, ptr %q, !alias.scope !8
  ret i32 1
}

define i32 @src.unsupported.source_breaks_its_types() {
  store i32 1, ptr @g, !tbaa !3
  store i32 2, ptr @g, !tbaa !4
  %r = load i32, ptr @g, !tbaa !3
  ret i32 %r
}
define i32 @tgt.unsupported.source_breaks_its_types() {
  store i32 1, ptr @g, !tbaa !3
  store i32 2, ptr @g, !tbaa !4
  ret i32 1
}

define i32 @src.agree.invariant_across_a_call() {
  %a = load i32, ptr @g, !invariant.load !9
  call void @unknown()
  %r = load i32, ptr @g, !invariant.load !9
  ret i32 %r
}
define i32 @tgt.agree.invariant_across_a_call() {
  %a = load i32, ptr @g, !invariant.load !9
  call void @unknown()
  ret i32 %a
}

define i32 @src.value.other_memory_is_not_invariant(ptr %p) {
  %i = load i32, ptr %p, !invariant.load !9
  %a = load i32, ptr @g
  call void @unknown()
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt.value.other_memory_is_not_invariant(ptr %p) {
  %a = load i32, ptr @g
  call void @unknown()
  ret i32 %a
}

define i32 @src.unsupported.most_inputs_differ_unsettled(i32 noundef %x) {
  store i32 1, ptr @g, !tbaa !3
  store i32 2, ptr @g, !tbaa !4
  ret i32 %x
}
define i32 @tgt.unsupported.most_inputs_differ_unsettled(i32 noundef %x) {
  store i32 1, ptr @g, !tbaa !3
  store i32 2, ptr @g, !tbaa !4
  ret i32 0
}

define i32 @src.value.unknown_reads_hide_no_result() {
  store i32 1, ptr @g, !alias.scope !8
  call void @unknown(), !noalias !8
  ret i32 0
}
define i32 @tgt.value.unknown_reads_hide_no_result() {
  store i32 1, ptr @g, !alias.scope !8
  call void @unknown(), !noalias !8
  ret i32 1
}

define i32 @src.unsupported.store_sinks_past_a_call() {
  store i32 1, ptr @g, !alias.scope !8
  call void @unknown(), !noalias !8
  ret i32 0
}
define i32 @tgt.unsupported.store_sinks_past_a_call() {
  call void @unknown()
  store i32 1, ptr @g
  ret i32 0
}

define i32 @src.agree.invariant_start(ptr noundef %p, ptr noundef %q) {
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  %a = load i32, ptr %p
  store i32 1, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.agree.invariant_start(ptr noundef %p, ptr noundef %q) {
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  %a = load i32, ptr %p
  store i32 1, ptr %q
  ret i32 %a
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!6 = distinct !{!6}
!7 = distinct !{!7, !6}
!8 = !{!7}
!9 = !{}
