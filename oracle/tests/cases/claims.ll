; The target is held to the claims of its metadata, each for as long as it lasts.

@settled = internal global i8 1

define i32 @src.new-ub.scopes_are_false(ptr %p) {
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.new-ub.scopes_are_false(ptr %p) {
  store i32 1, ptr %p, !alias.scope !7
  %r = load i32, ptr %p, !noalias !7
  ret i32 %r
}

define i32 @src.agree.scopes_are_true(ptr noalias %p, ptr noalias %q) {
  store i32 1, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @tgt.agree.scopes_are_true(ptr noalias %p, ptr noalias %q) {
  store i32 1, ptr %p, !alias.scope !7
  %r = load i32, ptr %q, !noalias !7
  ret i32 %r
}

define i32 @src.new-ub.types_are_false(ptr %p) {
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.new-ub.types_are_false(ptr %p) {
  store i32 1, ptr %p, !tbaa !3
  %r = load i32, ptr %p, !tbaa !4
  ret i32 %r
}

define i32 @src.agree.types_are_true(ptr noalias %p, ptr noalias %q) {
  store i32 1, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}
define i32 @tgt.agree.types_are_true(ptr noalias %p, ptr noalias %q) {
  store i32 1, ptr %p, !tbaa !3
  %r = load i32, ptr %q, !tbaa !4
  ret i32 %r
}

define i8 @src.new-ub.invariant_memory_changes(ptr %p) {
  %r = load i8, ptr %p
  store i8 1, ptr %p
  ret i8 %r
}
define i8 @tgt.new-ub.invariant_memory_changes(ptr %p) {
  %r = load i8, ptr %p, !invariant.load !8
  store i8 1, ptr %p
  ret i8 %r
}

define i8 @src.agree.invariant_memory_stays(ptr %p) {
  %s = alloca i8
  %r = load i8, ptr @settled
  store i8 1, ptr %s
  ret i8 %r
}
define i8 @tgt.agree.invariant_memory_stays(ptr %p) {
  %s = alloca i8
  %r = load i8, ptr @settled, !invariant.load !8
  store i8 1, ptr %s
  ret i8 %r
}

define void @src.new-ub.declaration_is_hoisted(ptr %a) {
entry:
  br label %l
l:
  %i = phi i64 [0, %entry], [%n, %l]
  %n = add i64 %i, 1
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %a, i64 %n
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %v = load i8, ptr %p, !noalias !7
  store i8 %v, ptr %q, !alias.scope !7
  %c = icmp eq i64 %n, 2
  br i1 %c, label %x, label %l
x:
  ret void
}
define void @tgt.new-ub.declaration_is_hoisted(ptr %a) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  br label %l
l:
  %i = phi i64 [0, %entry], [%n, %l]
  %n = add i64 %i, 1
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %a, i64 %n
  %v = load i8, ptr %p, !noalias !7
  store i8 %v, ptr %q, !alias.scope !7
  %c = icmp eq i64 %n, 2
  br i1 %c, label %x, label %l
x:
  ret void
}

define void @src.agree.unrolled(ptr %a) {
entry:
  br label %l
l:
  %i = phi i64 [0, %entry], [%n, %l]
  %n = add i64 %i, 1
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %a, i64 %n
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %v = load i8, ptr %p, !noalias !7
  store i8 %v, ptr %q, !alias.scope !7
  %c = icmp eq i64 %n, 2
  br i1 %c, label %x, label %l
x:
  ret void
}
define void @tgt.agree.unrolled(ptr %a) {
  %p = getelementptr i8, ptr %a, i64 1
  %q = getelementptr i8, ptr %a, i64 2
  %v = load i8, ptr %a
  %w = load i8, ptr %p
  store i8 %v, ptr %p
  store i8 %v, ptr %q
  ret void
}

define void @src.memory.scope_is_used_across_iterations(ptr %a) {
entry:
  br label %l
l:
  %i = phi i64 [0, %entry], [%n, %l]
  %n = add i64 %i, 1
  %p = getelementptr i8, ptr %a, i64 %i
  %q = getelementptr i8, ptr %a, i64 %n
  call void @llvm.experimental.noalias.scope.decl(metadata !7)
  %v = load i8, ptr %p, !noalias !7
  store i8 %v, ptr %q, !alias.scope !7
  %c = icmp eq i64 %n, 2
  br i1 %c, label %x, label %l
x:
  ret void
}
define void @tgt.memory.scope_is_used_across_iterations(ptr %a) {
  %p = getelementptr i8, ptr %a, i64 1
  %q = getelementptr i8, ptr %a, i64 2
  %v = load i8, ptr %a
  %w = load i8, ptr %p
  store i8 %v, ptr %p
  store i8 %w, ptr %q
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
!8 = !{}
